//===- Clock.cpp - Happens-before, as vector clocks -----------------------===//

#include "Clock.h"

#include <algorithm>

using namespace tile::sim;

TILE_SIM_VECTORIZED static void takeLater(uint32_t *__restrict to,
                                          const uint32_t *__restrict from,
                                          size_t count) {
  for (size_t i = 0; i < count; ++i)
    to[i] = std::max(to[i], from[i]);
}

void Clock::raise(size_t slot, uint32_t time) {
  if (slot >= times.size())
    times.resize(slot + 1);
  times[slot] = std::max(times[slot], time);
}

void Clock::join(const Clock &other, size_t first) {
  if (other.times.size() <= first)
    return;
  if (times.empty() && first == 0) {
    times = other.times;
    return;
  }
  times.resize(std::max(times.size(), other.times.size()));
  takeLater(&times[first], &other.times[first], other.times.size() - first);
}

void Clock::joinWithin(size_t to, size_t from, size_t count) {
  times.resize(std::max(times.size(), std::max(to, from) + count));
  takeLater(&times[to], &times[from], count);
}

ClockLayout::ClockLayout(ChannelSet channels, unsigned warps)
    : channels(channels), warps(warps) {
  size_t size = 0;
  for (unsigned index = 0; index < kChannels; ++index) {
    starts[index] = size;
    if (has(Channel(index)))
      size += index < kLaneChannels ? getThreads() : warps;
  }
}

Knowledge::Knowledge(const ClockLayout &layout, unsigned warp)
    : layout(layout), warp(warp), views{{kAllLanes, {}}} {}

bool Knowledge::allKnow(LaneMask lanes, Stamp stamp) const {
  for (const View &view : views) {
    LaneMask asking = view.lanes & lanes;
    if (!asking || layout.covers(view.clock, stamp))
      continue;
    // Only a lane alone can be helped by what it knows of itself.
    if (countLanes(asking) > 1 || !knows(firstLane(asking), stamp))
      return false;
  }
  return true;
}

static Channel getFirstChannel(Ordering ordering) {
  return ordering == Ordering::Release ? Channel::Plain : Channel::BulkRead;
}

void Knowledge::release(LaneMask lanes, Clock &into, Ordering ordering) {
  Channel first = getFirstChannel(ordering);
  into.raise(layout.getSlot(Channel::Progress, warp), now);
  for (const View &view : views)
    if (view.lanes & lanes)
      into.join(view.clock, layout.getSlot(first, 0));
  own[unsigned(Channel::Plain)].fill(tick());
  for (unsigned index = unsigned(first); index < kLaneChannels; ++index) {
    if (!layout.has(Channel(index)))
      continue;
    size_t slot = layout.getSlot(Channel(index), warp);
    forEachLane(lanes, [&](unsigned lane) {
      into.raise(slot + lane, own[index][lane]);
    });
  }
}

void Knowledge::acquire(LaneMask lanes, const Clock &from, Ordering ordering) {
  separate(lanes);
  for (View &view : views)
    if (view.lanes & lanes)
      view.clock.join(from, layout.getSlot(getFirstChannel(ordering), 0));
}

void Knowledge::adopt(LaneMask lanes, const Clock &from) {
  for (View &view : views)
    view.lanes &= ~lanes;
  auto isUnused = [](const View &view) { return !view.lanes; };
  auto unused = std::find_if(views.begin(), views.end(), isUnused);
  View &view = unused == views.end() ? views.emplace_back() : *unused;
  view.lanes = lanes;
  view.clock = from;
  views.erase(std::remove_if(views.begin(), views.end(), isUnused),
              views.end());
  indexViews();
}

void Knowledge::synchronize(LaneMask lanes) {
  Clock all;
  release(lanes, all);
  adopt(lanes, all);
}

void Knowledge::complete(unsigned lane, Channel channel, uint32_t time) {
  uint32_t &done = own[unsigned(channel)][lane];
  done = std::max(done, time);
}

void Knowledge::completeWgmmas(uint32_t time) {
  for (View &view : views)
    view.clock.raise(layout.getSlot(Channel::Wgmma, warp), time);
}

void Knowledge::fence(LaneMask lanes, Channel channel, Channel fenced) {
  if (!layout.has(channel))
    return;
  separate(lanes);
  for (View &view : views)
    if (view.lanes & lanes)
      view.clock.joinWithin(layout.getSlot(fenced, 0),
                            layout.getSlot(channel, 0), layout.getThreads());
  own[unsigned(Channel::Plain)].fill(tick());
  forEachLane(lanes, [&](unsigned lane) {
    complete(lane, fenced, own[unsigned(channel)][lane]);
  });
}

void Knowledge::separate(LaneMask lanes) {
  size_t count = views.size();
  for (size_t i = 0; i < count; ++i) {
    LaneMask inside = views[i].lanes & lanes;
    if (!inside || inside == views[i].lanes)
      continue;
    views[i].lanes &= ~inside;
    views.push_back({inside, views[i].clock});
  }
  if (views.size() != count)
    indexViews();
}

void Knowledge::indexViews() {
  for (size_t i = 0; i < views.size(); ++i)
    forEachLane(views[i].lanes, [&](unsigned lane) { viewOf[lane] = i; });
}
