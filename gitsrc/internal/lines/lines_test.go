package lines

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"mergelog/gitsrc/internal/gittest"
	"mergelog/model"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func apply(before, after []string, edits []Edit) string {
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(strings.Join(before[done:e.Old], "") + strings.Join(after[e.New:e.New+e.Added], ""))
		done = e.Old + e.Deleted
	}
	return out.String() + strings.Join(before[done:], "")
}

// code returns a text whose lines repeat, as those of programs do, and an edit of it.
func code(random *rand.Rand, size, editEvery int) (before, after string) {
	line := func() string {
		return []string{"\n", "}\n", "\t}\n", "\treturn\n", "func f() {\n", fmt.Sprintln("\tcall", random.IntN(40))}[random.IntN(6)]
	}
	var a, b strings.Builder
	for range size {
		same := line()
		if a.WriteString(same); random.IntN(editEvery) > 0 {
			b.WriteString(same)
		}
		for random.IntN(editEvery) == 0 {
			b.WriteString(line())
		}
	}
	return a.String(), b.String()
}

func usualHunks(before, after string) []model.Hunk {
	hunks, _ := Hunks(before, after, model.DiffOptions{})
	return hunks
}

func TestHunksAreGits(t *testing.T) {
	r, random, got := gittest.New(t), rand.New(rand.NewPCG(1, 1)), ""
	var old, edited []string
	for i := range 100 {
		before, after := code(random, 60, 3+i%20)
		name := fmt.Sprintf("%03d", i)
		old, edited = append(old, name, before), append(edited, name, after)
		for _, hunk := range usualHunks(before, after) {
			for _, line := range hunk.Lines {
				got += line.Sign() + line.Text
			}
		}
	}
	r.Commit("Before", old...)
	r.Write(edited...)
	if want := regexp.MustCompile(`(?m)^(diff|index|---|\+\+\+|@@) .*\n`).ReplaceAllString(r.Pipe("", "diff"), ""); got != want {
		t.Errorf("got %d bytes that differ from git's %d", len(got), len(want))
	}
}

func TestOptionsGiveGitsHunks(t *testing.T) {
	r := gittest.New(t)
	before, after := "a\n  b\nc\nd\ne\nf\ng\nh\ni\n", "a\n\tb \nC\nd\ne\nf\ng\nH\ni\n"
	r.Commit("Before", "a", before)
	r.Write("a", after)
	for flag, options := range map[string]model.DiffOptions{"-w": {IgnoreSpace: true}, "-U0": {MoreContext: -3}, "-U1": {MoreContext: -2}, "-U9": {MoreContext: 6}} {
		hunks, _ := Hunks(before, after, options)
		var got strings.Builder
		(&model.Diff{Hunks: hunks}).Write(&got, "")
		_, want, _ := strings.Cut(r.Pipe("", "diff", flag), "+++ b/a\n")
		if header := regexp.MustCompile(`(?m)^@@.*`); header.ReplaceAllString(got.String(), "@") != header.ReplaceAllString(want, "@") {
			t.Errorf("%s: got\n%swant\n%s", flag, &got, want)
		}
	}
}

func TestADiffPastTheLimitIsNotMade(t *testing.T) {
	for count, want := range map[int]bool{MaxDiffLines: true, MaxDiffLines + 1: false} {
		if _, made := Hunks("", strings.Repeat("\n", count), model.DiffOptions{}); made != want {
			t.Errorf("%d lines: made is %t", count, made)
		}
	}
}

func TestRangesAreFollowedAsByGitLog(t *testing.T) {
	r, random := gittest.New(t), rand.New(rand.NewPCG(3, 3))
	for i := range 12 {
		before, after := code(random, 60, 3+i)
		r.Commit("Before", "a", before)
		r.Commit("After", "a", after)
		start := random.IntN(len(Split(after)) - 12)
		got, first := Range{start, start + 12}.Before(CompareText(before, after, Lowest))
		log := r.Git("log", "--format=", fmt.Sprintf("-L%d,+12:a", start+1), "HEAD^..")
		if want := fmt.Sprintf("@@ -%d,%d +", got.Start+1, got.End-got.Start); strings.Contains(log, want) != (first >= 0) || first < 0 && log != "" {
			t.Errorf("got %v from line %d, but git says\n%s", got, first, log)
		}
	}
}

func TestLongTextsAreStillRight(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, editEvery := range []int{2, 3000} {
		before, after := code(random, 6000, editEvery)
		if edits := CompareText(before, after, ByIndent); apply(Split(before), Split(after), edits) != after || len(edits) == 0 {
			t.Errorf("with an edit every %d lines, the edits give another text", editEvery)
		}
	}
}

func TestAHunkNamesWhatEnclosesItsChange(t *testing.T) {
	for source, want := range map[string]string{
		"func a() {\n}\n\nfunc b() {\n\tif x {\n\t\tHERE\n\t}\n}\n":                         "func b() {",
		"class Oven:\n    def heat(self):\n        for x in y:\n            HERE\n":         "def heat(self):",
		"class A {\n  public int b(int c) {\n    try {\n      return f(\n        HERE);\n":  "public int b(int c) {",
		"impl A {\n    pub(crate) fn b() {\n        let c = d(\n            HERE\n":         "pub(crate) fn b() {",
		"int main(void)\n{\n#if A\nout:\n\tHERE\n}\n":                                       "int main(void)",
		"metadata:\n  a: b\nspec:\n  c:\n    HERE\n":                                        "spec:",
		"func a() {\n}\n\nHERE\n":                                                           "",
		"class A {\r\n  render(a) {\r\n    if (b) {\r\n      HERE\r\n    }\r\n  }\r\n}\r\n": "render(a) {",
	} {
		if got := usualHunks(source, strings.Replace(source, "HERE", "there", 1))[0].Function; got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("a\nb\n\nc", "b\n\n\ta\nc\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if got := apply(Split(before), Split(after), CompareText(before, after, ByIndent)); got != after {
			t.Errorf("the edits give %q", got)
		}
		for _, hunk := range usualHunks(before, after) {
			for _, line := range hunk.Lines {
				if line.Old > 0 && Split(before)[line.Old-1] != line.Text || line.New > 0 && Split(after)[line.New-1] != line.Text {
					t.Errorf("%+v is misnumbered", line)
				}
			}
		}
	})
}
