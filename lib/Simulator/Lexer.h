//===- Lexer.h - The tokens of PTX ------------------------------*- C++ -*-===//

#ifndef TILE_SIMULATOR_LEXER_H
#define TILE_SIMULATOR_LEXER_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tile::sim {

struct Token {
  enum Kind : uint8_t {
    /// A name, or an opcode with all its modifiers.
    Word,
    /// A dot and one word, such as `.reg`.
    Directive,
    Number,
    /// Its text keeps the quotes.
    String,
    Punctuation,
    End
  };

  std::string_view text;
  unsigned line;
  Kind kind;
};

/// The last token is always `End`.
std::vector<Token> tokenize(std::string_view text);

struct Literal {
  enum Kind { Integer, F32Bits, F64Bits };
  Kind kind = Integer;
  uint64_t bits = 0;
};

/// A position in the tokens. It never moves past `End`.
class Cursor {
public:
  explicit Cursor(const Token *token) : token(token) {}

  const Token &peek() const { return *token; }
  bool isAt(std::string_view text) const { return token->text == text; }
  bool isAt(Token::Kind kind) const { return token->kind == kind; }

  const Token &next();
  /// Steps over `text` if it comes next.
  bool take(std::string_view text);
  void expect(std::string_view text);
  std::string_view expectWord();
  /// Takes a leading minus sign too.
  Literal expectLiteral();
  uint64_t expectInteger(uint64_t max = UINT64_MAX);

  /// For the directives that end with their line.
  void skipLine(unsigned line);
  /// Steps over `open`, and all up to the `close` that matches it.
  void skipGroup(std::string_view open, std::string_view close);
  void skipPast(std::string_view text);

  /// Blames the last token that was taken.
  [[noreturn]] void fail(std::string message) const;
  [[noreturn]] void failExpected(std::string_view what) const;

private:
  const Token *token;
};

} // namespace tile::sim

#endif // TILE_SIMULATOR_LEXER_H
