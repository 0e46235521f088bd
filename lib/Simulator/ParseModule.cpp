//===- ParseModule.cpp - Reading the top level of a PTX module ------------===//

#include "Parser.h"

using namespace tile::sim;

constexpr uint64_t kMaxVariableBytes = uint64_t(1) << 28;
constexpr uint64_t kMaxAlignment = 1 << 16;

static std::optional<Space> parseSpace(std::string_view directive) {
  if (directive == ".global" || directive == ".const")
    return Space::Global;
  if (directive == ".shared")
    return Space::Shared;
  if (directive == ".local")
    return Space::Local;
  if (directive == ".param")
    return Space::Parameter;
  return std::nullopt;
}

Variable tile::sim::parseVariable(Cursor &cursor) {
  Variable variable;
  std::optional<Space> space = parseSpace(cursor.peek().text);
  if (!space)
    cursor.failExpected("a state space");
  variable.space = *space;
  cursor.next();

  uint64_t elements = 1;
  // What follows `.ptr` describes the pointee.
  bool isPointer = false;
  while (cursor.isAt(Token::Directive)) {
    if (cursor.take(".align")) {
      uint64_t alignment = cursor.expectInteger(kMaxAlignment);
      if (!alignment || alignment & (alignment - 1))
        cursor.fail("an alignment must be a power of two");
      if (!isPointer)
        variable.alignment = alignment;
      continue;
    }
    std::string_view text = cursor.peek().text;
    if (std::optional<Type> type = Type::parse(text.substr(1)))
      variable.type = *type;
    else if (text == ".v2" || text == ".v4")
      elements = text[2] - '0';
    else if (text == ".ptr")
      isPointer = true;
    else if (!isPointer || !parseSpace(text))
      cursor.failExpected("a type");
    cursor.next();
  }
  if (!variable.type.getBytes())
    cursor.failExpected("a type");
  variable.name = cursor.expectWord();
  variable.size = elements * variable.type.getBytes();
  variable.alignment = std::max(variable.alignment, variable.size);
  while (cursor.take("[")) {
    if (cursor.isAt("]"))
      variable.isUnsized = true;
    else
      variable.size *= cursor.expectInteger(kMaxVariableBytes);
    if (variable.size > kMaxVariableBytes)
      cursor.fail(concat("'", variable.name, "' is too large"));
    cursor.expect("]");
  }
  return variable;
}

namespace {
class ModuleParser {
public:
  ModuleParser(std::string_view text, GlobalMemory &memory)
      : tokens(tokenize(text)), cursor(tokens.data()), memory(memory) {}

  std::vector<std::unique_ptr<Kernel>> parse();

private:
  void parseHeader();
  void parseFile();
  void parseGlobal(bool isExternal);
  std::vector<uint8_t> parseInitializer(Type type);
  std::vector<Variable> parseParameters();
  uint64_t parseExtents();
  void parseAttributes(Kernel &kernel);
  void parseFunction(bool isKernel);

  std::vector<Token> tokens;
  Cursor cursor;
  GlobalMemory &memory;
  ModuleSymbols symbols;
  std::map<unsigned, std::string> files;
  std::vector<std::pair<std::unique_ptr<Kernel>, Function>> entries;
};
} // namespace

void ModuleParser::parseHeader() {
  cursor.expect(".version");
  cursor.expectLiteral();
  cursor.expect(".target");
  symbols.target = Target::parse(cursor);
  cursor.expect(".address_size");
  cursor.expect("64");
}

void ModuleParser::parseFile() {
  unsigned line = cursor.peek().line;
  std::string &path = files[cursor.expectInteger(UINT32_MAX)];
  if (!cursor.isAt(Token::String))
    cursor.failExpected("a file name");
  // The name may come in two parts, with the folder first.
  while (cursor.isAt(Token::String)) {
    std::string_view part = cursor.next().text;
    part = part.substr(1, part.size() - 2);
    if (path.empty() || path == "." || part.substr(0, 1) == "/")
      path = part;
    else
      path += concat("/", part);
  }
  cursor.skipLine(line);
}

std::vector<uint8_t> ModuleParser::parseInitializer(Type type) {
  std::vector<uint8_t> bytes;
  size_t depth = 0;
  do {
    while (cursor.take("{"))
      ++depth;
    uint64_t value = convertLiteral(cursor.expectLiteral(), type);
    for (unsigned i = 0; i < type.getBytes(); ++i)
      bytes.push_back(value >> 8 * i);
    while (depth && cursor.take("}"))
      --depth;
  } while (depth && cursor.take(","));
  if (depth)
    cursor.failExpected("'}'");
  return bytes;
}

void ModuleParser::parseGlobal(bool isExternal) {
  Variable variable = parseVariable(cursor);
  if (variable.space == Space::Global && !isExternal) {
    std::vector<uint8_t> bytes;
    if (cursor.take("="))
      bytes = parseInitializer(variable.type);
    if (variable.isUnsized)
      variable.size = bytes.size();
    if (bytes.size() > variable.size)
      cursor.fail(concat("'", variable.name, "' has too many values"));
    bytes.resize(variable.size);
    variable.address = memory.allocate(variable.size);
    if (!variable.address)
      cursor.fail(concat("there is no room for '", variable.name, "'"));
    std::copy(bytes.begin(), bytes.end(),
              memory.find(variable.address, variable.size)->bytes.get());
  } else if (variable.space != Space::Shared) {
    cursor.fail(concat("'", variable.name, "' has no storage in this module"));
  }
  if (!symbols.variables.emplace(variable.name, variable).second)
    cursor.fail(concat("'", variable.name, "' is declared twice"));
  cursor.expect(";");
}

std::vector<Variable> ModuleParser::parseParameters() {
  std::vector<Variable> parameters;
  if (!cursor.take("(") || cursor.take(")"))
    return parameters;
  do {
    if (!cursor.isAt(".param"))
      cursor.failExpected("'.param'");
    parameters.push_back(parseVariable(cursor));
  } while (cursor.take(","));
  cursor.expect(")");
  return parameters;
}

/// Returns the product of up to three extents.
uint64_t ModuleParser::parseExtents() {
  uint64_t product = cursor.expectInteger(UINT16_MAX);
  for (int i = 0; i < 2 && cursor.take(","); ++i)
    product *= cursor.expectInteger(UINT16_MAX);
  return product;
}

void ModuleParser::parseAttributes(Kernel &kernel) {
  while (true) {
    if (cursor.isAt(".reqnctapercluster") || cursor.isAt(".maxclusterrank") ||
        cursor.isAt(".explicitcluster"))
      symbols.target.require(kSmWithClusters, cursor.peek().text,
                             cursor.peek().line);
    if (cursor.take(".maxntid"))
      kernel.maxThreads = parseExtents();
    else if (cursor.take(".reqntid"))
      kernel.requiredThreads = parseExtents();
    else if (cursor.take(".reqnctapercluster"))
      kernel.requiredClusterSize = parseExtents();
    else if (cursor.take(".maxclusterrank"))
      kernel.maxClusterSize = parseExtents();
    else if (cursor.take(".minnctapersm"))
      kernel.minBlocksPerSm = cursor.expectInteger(kBlocksPerSm);
    else if (cursor.take(".maxnreg"))
      kernel.maxRegisters = cursor.expectInteger(kMaxThreadRegisters);
    else if (cursor.take(".pragma"))
      cursor.skipPast(";");
    else if (!cursor.take(".explicitcluster") && !cursor.take(".noreturn"))
      return;
  }
}

void ModuleParser::parseFunction(bool isKernel) {
  Function function;
  auto kernel = std::make_unique<Kernel>();
  kernel->ptxLine = cursor.peek().line;
  if (!isKernel)
    function.results = parseParameters();
  std::string_view name = cursor.expectWord();
  kernel->name = name;
  function.parameters = parseParameters();
  parseAttributes(*kernel);
  if (cursor.take(";"))
    return;
  function.body = cursor;
  cursor.skipGroup("{", "}");
  if (!symbols.functions.emplace(name, function).second)
    rejectPtx(kernel->ptxLine, concat("'", name, "' is defined twice"));
  if (isKernel)
    entries.emplace_back(std::move(kernel), std::move(function));
}

std::vector<std::unique_ptr<Kernel>> ModuleParser::parse() {
  parseHeader();
  while (!cursor.isAt(Token::End)) {
    bool isExternal = cursor.take(".extern");
    if (!isExternal && !cursor.take(".visible") && !cursor.take(".weak"))
      cursor.take(".common");
    if (cursor.take(".entry")) {
      parseFunction(/*isKernel=*/true);
    } else if (cursor.take(".func")) {
      parseFunction(/*isKernel=*/false);
    } else if (cursor.take(".file")) {
      parseFile();
    } else if (cursor.take(".section")) {
      cursor.next();
      cursor.skipGroup("{", "}");
    } else if (cursor.take(".pragma")) {
      cursor.skipPast(";");
    } else if (parseSpace(cursor.peek().text)) {
      parseGlobal(isExternal);
    } else {
      cursor.failExpected("a function or a variable");
    }
  }

  std::vector<std::unique_ptr<Kernel>> kernels;
  for (auto &[kernel, function] : entries) {
    kernel->files = files;
    decodeKernel(*kernel, function, symbols);
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

std::vector<std::unique_ptr<Kernel>>
tile::sim::parseModule(std::string_view text, GlobalMemory &memory) {
  return ModuleParser(text, memory).parse();
}
