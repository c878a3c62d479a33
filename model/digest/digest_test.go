package digest_test

import (
	"regexp"
	"testing"

	"mergelog/model/digest"
)

type inputs struct {
	first, second string
	count         int
	flag          bool
	hash          [2]byte
	globs         []string
	edge          map[[2]byte]bool
	nested        []struct{ id uint32 }
	filter        *regexp.Regexp
	limit         *int
	message       string `digest:"-"`
}

func TestEveryDifferenceChangesTheSum(t *testing.T) {
	seen := map[uint64]inputs{}
	var summer digest.Summer[inputs]
	for _, in := range []inputs{
		{}, {first: "ab"}, {first: "a", second: "b"}, {second: "ab"}, {count: 1}, {count: -1}, {flag: true}, {hash: [2]byte{0, 1}},
		{filter: regexp.MustCompile("a")}, {filter: regexp.MustCompile("b")}, {limit: new(0)}, {limit: new(1)},
		{globs: []string{}}, {globs: []string{""}}, {globs: []string{"a", "b"}}, {globs: []string{"ab"}},
		{edge: map[[2]byte]bool{{1}: true}}, {edge: map[[2]byte]bool{{2}: true}}, {nested: []struct{ id uint32 }{{1}}}, {nested: []struct{ id uint32 }{{2}}},
	} {
		sum := summer.Sum(&in)
		if other, taken := seen[sum]; taken {
			t.Errorf("%#v has the sum of %#v", in, other)
		}
		seen[sum] = in
	}
}

func TestMapOrderAndTaggedFieldsDoNotCount(t *testing.T) {
	in := inputs{edge: map[[2]byte]bool{{1}: true, {2}: true, {3}: true, {4}: true}}
	want := digest.Long(&in)
	for range 20 {
		in.message += "x"
		if digest.Long(&in) != want {
			t.Fatal("the sum changed")
		}
	}
}

func TestAnInputThatCannotBeSummedIsRefusedEvenWhenEmpty(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a list of functions was summed up")
		}
	}()
	digest.Long(new([]func()))
}
