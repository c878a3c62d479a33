package attributes

import (
	"strings"
	"testing"

	"mergelog/gitsrc/internal/gittest"
)

var files = map[string]string{
	"":     "[attr]opaque -diff export-ignore\n*.lock -diff\n*.png binary\n*.dat opaque\nplain.dat diff\n*.py diff=python\n\"a b\" diff\n/top -diff\n!never -diff\n",
	"sub/": "*.lock !diff\ndeep/*.py diff=ruby\n[attr]opaque diff\n",
}

func TestTheDiffAttributeIsGits(t *testing.T) {
	const info = "mine.py -diff\n"
	r := gittest.New(t)
	r.Write(".gitattributes", files[""], "sub/.gitattributes", files["sub/"], ".git/info/attributes", info)
	l := Lookup{Read: func(dir string) []byte { return []byte(files[dir]) }, Info: []byte(info)}
	for file := range strings.SplitSeq("a.lock,sub/a.lock,x/a.png,a.dat,sub/a.dat,plain.dat,a.py,sub/deep/a.py,sub/mine.py,a b,top,sub/top,never", ",") {
		got := strings.TrimSpace(l.Of(file)["diff"])
		if got == "" {
			got = "unspecified"
		}
		if want := r.Git("check-attr", "diff", file); file+": diff: "+got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzAttributes(f *testing.F) {
	f.Add(files[""], "sub/a.dat")
	f.Fuzz(func(t *testing.T, attributes, file string) {
		l := Lookup{Read: func(string) []byte { return []byte(attributes) }}
		if first := l.Of(file)["diff"]; l.Of(file)["diff"] != first {
			t.Error("remembered attributes give another answer")
		}
	})
}
