#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/arena.hpp"
#include "base/hash_map.hpp"
#include "base/hash_set.hpp"
#include "base/id_table.hpp"
#include "base/shared_map.hpp"
#include "base/small_vector.hpp"

namespace matiz {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using Numbers = SmallVector<int, 2>;

TEST(SharedMap, ACopyChangesAloneAndTellsWhere) {
  using Key = Id<int>;
  std::vector<Key> keys = {{UINT32_MAX - 1}};
  for (uint32_t i = 0; i < 3000; i += 3) keys.push_back({i});
  SharedMap<Key, uint32_t> original;
  for (const Key key : keys) original.set(key, key.index);
  EXPECT_THAT(original.keys(), testing::UnorderedElementsAreArray(keys));

  SharedMap<Key, uint32_t> copy = original;
  EXPECT_THAT(copy.keysApartFrom(original), testing::IsEmpty());
  copy.set({300}, 7);
  copy.set({301}, 8);
  for (const Key key : keys) EXPECT_EQ(*original.find(key), key.index);
  EXPECT_EQ(original.find({301}), nullptr);
  EXPECT_EQ(*copy.find({300}), 7);
  EXPECT_THAT(copy.keysApartFrom(original),
              testing::AllOf(testing::IsSupersetOf({Key{300}, Key{301}}),
                             testing::SizeIs(testing::Lt(12))));
}

TEST(SmallVector, CopiesAndMovesBetweenAllSizes) {
  const std::vector<std::vector<int>> lists = {{}, {1}, {1, 2}, {1, 2, 3}, {5, 4, 3, 2, 1}};
  for (const std::vector<int>& old : lists) {
    for (const std::vector<int>& wanted : lists) {
      Numbers source = wanted;
      Numbers copied = old;
      Numbers moved = old;
      copied = source;
      moved = std::move(source);
      source = {9};
      source.push_back(8);
      EXPECT_THAT(source, ElementsAre(9, 8));
      EXPECT_THAT(copied, ElementsAreArray(wanted));
      EXPECT_THAT(Numbers(std::move(moved)), ElementsAreArray(wanted));
      EXPECT_EQ(copied == Numbers(old), wanted == old);
    }
  }
}

TEST(SmallVector, KeepsItsItemsAsItGrows) {
  Numbers numbers{1, 2};
  numbers.push_back(numbers.front());
  numbers.insert(numbers.begin() + 1, 7);
  numbers.resize(6, 3);
  numbers.pop_back();
  EXPECT_THAT(numbers, ElementsAre(1, 7, 2, 1, 3));
}

TEST(Arena, KeepsReferencesAsItGrows) {
  Arena<std::string> arena;
  const std::string& first = arena[arena.add("first")];
  for (int i = 0; i < 1000; ++i) arena.add(first);
  EXPECT_EQ(&first, &arena[{0}]);
  EXPECT_EQ(std::ranges::count(Arena(arena), "first"), 1001);
}

TEST(IdTable, TellsApartItemsWithOneHash) {
  IdTable<int> table;
  const auto find = [&](uint32_t number) {
    return table.find(number / 3, [&](Id<int> id) { return id.index == number; });
  };
  EXPECT_FALSE(find(0));
  for (uint32_t i = 0; i < 500; i += 2) table.add(i / 3, {i});
  for (uint32_t i = 0; i < 500; ++i) EXPECT_EQ(find(i), i % 2 == 0 ? Id<int>{i} : Id<int>{});
}

TEST(HashMap, FindsTextOfEachLength) {
  HashMap<std::string, size_t> lengths;
  for (size_t length = 0; length < 100; ++length) lengths[std::string(length, 'x')] = length;
  EXPECT_EQ(std::ranges::distance(lengths), 100);
  for (const auto& [text, length] : lengths) {
    EXPECT_EQ(text.size(), length);
    EXPECT_EQ(lengths.find(text), &length);
    EXPECT_FALSE(lengths.contains(text + 'y'));
  }
}

TEST(HashSet, ListsEachKeyOnceInOrder) {
  HashSet<std::string> words;
  words.insertAll(std::vector<std::string>{"b", "a", "b", ""});
  EXPECT_THAT(std::vector(words.begin(), words.end()), ElementsAre("b", "a", ""));
  EXPECT_FALSE(words.contains("c"));
}

}  // namespace
}  // namespace matiz
