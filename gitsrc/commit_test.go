package gitsrc

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"mergelog/model"
)

func FuzzCommit(f *testing.F) {
	hash := strings.Repeat("a", 40)
	f.Add("tree " + hash + "\nparent " + hash + "\nauthor W <w@a> 1 +0000\ncommitter W <w@a> 2 +0000\nencoding latin1\ngpgsig a\n b\n\nPark\r\n\xe9")
	f.Fuzz(func(t *testing.T, object string) {
		if r := new(commitParser).parse([]byte(object)); r != nil && (!utf8.ValidString(r.Message+r.Author+r.Email) || r.Authored < 0 || r.Committed < 0) {
			t.Errorf("got %+v", r)
		}
	})
}

func TestLaterCommitsLeaveEarlierOnesAlone(t *testing.T) {
	var parser commitParser
	var records []*model.Record
	message := func(n int) string { return strings.Repeat("dome ", n%200) }
	for n := range 3 * maxBatch {
		parents := strings.Repeat(fmt.Sprintf("parent %040d\n", n), n%4)
		records = append(records, parser.parse(fmt.Appendf(nil, "tree %040d\n%sauthor W%[1]d <%[1]d@a> 1 +0000\n\n%[3]s", n, parents, message(n))))
	}
	for n, r := range records {
		got, want := fmt.Sprint(r.Author, r.Email, r.Message), fmt.Sprintf("W%d%[1]d@a%s", n, message(n))
		if got != want || len(r.ParentHashes) != n%4 || n%4 > 0 && r.ParentHashes[0] != r.Tree {
			t.Fatalf("commit %d became %+v", n, r)
		}
	}
}
