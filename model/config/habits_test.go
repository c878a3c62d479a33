package config

import (
	"strconv"
	"testing"
)

func TestTheOldestQueryIsForgottenPastTheLimit(t *testing.T) {
	for asked, oldest := range map[int]string{maxQueries: "0", maxQueries + 1: "1"} {
		var h Habits
		for i := range asked {
			h.Remember(strconv.Itoa(i))
		}
		if len(h.Queries) != maxQueries || h.Queries[0] != oldest {
			t.Errorf("after %d queries, %d are kept from %s on", asked, len(h.Queries), h.Queries[0])
		}
	}
}
