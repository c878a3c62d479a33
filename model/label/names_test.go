package label

import (
	"fmt"
	"testing"
)

func TestOnlyTheCommonestSIGsAreComparedForMisspellings(t *testing.T) {
	for all, want := range map[int]string{maxComparedSIGs: "sig/telescopes", maxComparedSIGs + 1: "sig/telescpoes"} {
		uses := map[string]int{"sig/telescopes": 50, "sig/telescpoes": 1}
		for len(uses) < all {
			uses[fmt.Sprint("sig/n", len(uses))] = 2
		}
		if got := foldNames(uses, nil).of("sig/telescpoes"); got != want {
			t.Errorf("among %d: got %s, want %s", all, got, want)
		}
	}
}
