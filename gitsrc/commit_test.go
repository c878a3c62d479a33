package gitsrc

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzCommit(f *testing.F) {
	hash := strings.Repeat("a", 40)
	f.Add("tree " + hash + "\nparent " + hash + "\nauthor W <w@a> 1 +0000\ncommitter W <w@a> 2 +0000\nencoding latin1\ngpgsig a\n b\n\nPark\r\n\xe9")
	f.Fuzz(func(t *testing.T, object string) {
		if r := parseCommit([]byte(object)); r != nil && (!utf8.ValidString(r.Message+r.Author+r.Email) || r.Authored < 0 || r.Committed < 0) {
			t.Errorf("got %+v", r)
		}
	})
}
