package change

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
	"mergelog/gitsrc/load"
	"mergelog/model"
)

func oven(heat, wait, cool string) string {
	return "package kiln\n\n" + numbered("// Note", 0, 20) + "func Heat() {\n\t" + heat + "\n\tsteady()\n\t" + wait + "\n}\n\nfunc Cool() {\n\t" + cool + "\n}\n"
}

// heatLine is the first of Heat's body.
const heatLine = 24

func requiring(version string) string {
	return "module example.com/kiln\nrequire example.com/clay " + version + "\nrequire example.com/clayey v1.0.0\n"
}

// fired has a good version, and after it a change of each kind. #5 and #6 come in through a merge that is no pull request.
func fired(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	r.Commit("Start", "old/oven.go", oven("a()", "b()", "c()"), "old/doc.go", numbered("doc", 0, 9), "go.mod", requiring("v1.0.0"))
	r.Merge(1, "Before", "old/oven.go", oven("a1()", "b()", "c()"))
	r.Git("tag", "good")
	r.Merge(2, "Line", "old/oven.go", oven("a2()", "b()", "c()"))
	r.Merge(3, "Sibling", "old/doc.go", numbered("doc", 0, 10))
	r.Git("mv", "old", "kiln")
	r.Merge(4, "Move")
	r.Git("branch", "mine")
	r.Merge(5, "Function", "kiln/oven.go", oven("a2()", "Needle()", "c()"))
	r.Merge(6, "File and bump", "kiln/oven.go", oven("a2()", "Needle()", "c6()"), "go.mod", requiring("v1.1.0"))
	r.Git("checkout", "--quiet", "mine")
	r.Commit("Local work", "other", "x\n")
	r.Git("merge", "--quiet", "--message=Merge branch 'main' of example.com:kiln", "main")
	r.Git("checkout", "--quiet", "-B", "main")
	r.Merge(7, "Bump", "go.mod", requiring("v1.2.0"))
	return r
}

// pullsFound returns the numbers of a query's pull requests, and its hints and error.
func pullsFound(t *testing.T, r *gittest.Repo, h *model.Snapshot, input string) string {
	hashes, hints, err := searchFiles(t.Context(), r, h, input)
	var said []string
	for hash := range strings.FieldsSeq(hashes) {
		if m := h.Merges[h.RowOf(hash)]; m.Number != 0 {
			said = append(said, m.Ref())
		}
	}
	if err != nil {
		hints = append(hints, err.Error())
	}
	return strings.Join(append(said, hints...), " ")
}

func TestEachSearchFindsPullRequestsThroughMovesAndOtherMerges(t *testing.T) {
	t.Parallel()
	r := fired(t)
	h := snapshot(t, r.Dir)
	for input, want := range map[string]string{
		"code:Needle":                "#5",
		"-code:Needle":               "#7 #6 #4 #3 #2 #1",
		"follow:kiln/oven.go":        "#6 #5 #4 #2 #1",
		"follow:KILN/":               "#6 #5 #4 #3 #2 #1",
		"follow:old":                 "#4 #3 #2 #1",
		"lines:kiln/oven.go:Heat":    "#5 #2 #1",
		"lines:kiln/oven.go:Cool":    "#6",
		"lines:kiln/oven.go:24":      "#2 #1",
		"lines:kiln/oven.go:99-26":   "#6 #5",
		"dep:example.com/clay":       "#7 #6",
		"dep:other,EXAMPLE.*":        "#7 #6",
		"-dep:example.com/clay #6":   "",
		"dep:clay":                   "dep: takes a whole name; did you mean dep:example.com/clay?",
		"lines:kiln/oven.go":         "lines:kiln/oven.go is not understood; use lines:FILE:10-40 or lines:FILE:FUNCTION",
		"lines:kiln/oven.go:0-3":     "lines:kiln/oven.go:0-3 is not understood; lines count from 1",
		"lines:kiln/oven.go:100-200": "kiln/oven.go has 31 lines in " + h.Tip.Short() + ", so no line 100",
	} {
		if got := pullsFound(t, r, h, input); got != want {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
	if got := pullsFound(t, r, h, "lines:kiln/oven.go:Hea"); !strings.Contains(got, "defines no Hea") {
		t.Errorf("a part of a name gave %q", got)
	}
}

func traced(t *testing.T, r *gittest.Repo, span string) (said string, trace *model.Trace) {
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	h, err := load.New(repo).Load(t.Context(), load.Options{Range: span})
	r.Check(err)
	input := fmt.Sprintf("/go/pkg/mod/example.com/clay@v1.2.0/mix.go:3\n/go/pkg/mod/example.com/clayey@v1.0.0/a.go:3\n/b/kiln/oven.go:%d\n", heatLine)
	trace, err = In(repo).Trace(t.Context(), h, model.TraceRequest{Text: input})
	r.Check(err)
	for _, charges := range trace.Suspects() {
		for _, c := range charges {
			said += fmt.Sprintf("%s %s %s; ", h.Merges[c.Row].Ref(), c.Changed, c.At)
		}
	}
	return said + trace.Verdict(span), trace
}

func TestATraceUnderARangeNamesItsSuspects(t *testing.T) {
	t.Parallel()
	r := fired(t)
	got, _ := traced(t, r, "good..main")
	expect(t, got, "#2 line old/oven.go:24; #5 function kiln/oven.go:26; #7 dependency go.mod; #6 dependency go.mod; #6 file kiln/oven.go:30; #4 file kiln/oven.go; ")
	r.Merge(8, "Unrelated", "other", "y\n")
	if got, _ = traced(t, r, "main~1..main"); !strings.HasPrefix(got, "nothing in main~1..main changed") {
		t.Errorf("got %q", got)
	}
	if got, trace := traced(t, r, "main"); got != "" || len(trace.Frames) != 1 || trace.Frames[0].Written.Path != "old/oven.go" {
		t.Errorf("without a range: got %q, %+v", got, trace)
	}
}

func TestTheNewSearchesSayWhatACloneLacks(t *testing.T) {
	t.Parallel()
	origin := fired(t)
	for _, flags := range []string{"--filter=blob:none", "--filter=blob:none --bare", "--filter=tree:0 --bare"} {
		r := origin.Clone(strings.Fields(flags)...)
		h := snapshot(t, r.Dir)
		said := []string{pullsFound(t, r, h, "lines:kiln/oven.go:Heat"), pullsFound(t, r, h, "dep:example.com/clay")}
		if !strings.Contains(flags, "tree") {
			verdict, trace := traced(t, r, "good..main")
			said = append(said, strings.Join(trace.Notices, " "))
			if strings.Contains(verdict, "nothing in") {
				t.Errorf("%s: the range is cleared unread", flags)
			}
		}
		for _, s := range said {
			if !strings.Contains(s, "partial clone lacks") || !strings.Contains(s, gitsrc.Refetch) {
				t.Errorf("%s: got %q", flags, s)
			}
		}
	}
}

func TestAFunctionIsFoundAgainAtTheTip(t *testing.T) {
	t.Parallel()
	r := fired(t)
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	h := snapshot(t, r.Dir)
	then := h.Mainline(h.Merges[h.Numbered(1)[0]].Commit)
	for line, want := range map[int]string{heatLine: "kiln/oven.go:Heat", 1: "kiln/oven.go:1-1"} {
		passage, err := In(repo).PassageAt(t.Context(), h.TipLine(), then, model.Place{Path: "old/oven.go", Line: line})
		r.Check(err)
		expect(t, passage.String(), want)
	}
}

// blamedOn returns each line's pull request, with any that was skipped.
func blamedOn(t *testing.T, r *gittest.Repo, h *model.Snapshot, file string) string {
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	b, err := In(repo).Blame(t.Context(), h.TipLine(), file)
	r.Check(err)
	said := b.Notices
	for i := range b.Text {
		switch origin := b.Origin(i + 1); {
		case origin.Row == model.NoRow:
			said = append(said, origin.WhyNoRow())
		case origin.Skipped != nil:
			said = append(said, h.Merges[origin.Row].Ref()+"<"+h.Merges[origin.Skipped.Row].Ref())
		default:
			said = append(said, h.Merges[origin.Row].Ref())
		}
	}
	return strings.Join(said, " ")
}

func TestBlameLooksPastListedReformattings(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("Start")
	r.Merge(1, "First", "a.py", "heat('oven', level)\n")
	r.Merge(2, "Second", "a.py", "heat('oven', level)\n  spin(wheel)\n")
	r.Merge(3, "Reformat", "a.py", "heat(\"oven\",\n     level)\n\n    spin(wheel)\n")
	h, inside := snapshot(t, r.Dir), r.Git("rev-parse", "HEAD^2")
	const plain, past = "#3 #3 #3 #3", "#1<#3 #1<#3 #3 #2<#3"
	expect(t, blamedOn(t, r, h, "a.py"), plain)
	r.Write(usualIgnoreFile, "\ufeff# Formatting\r\n"+strings.ToUpper(inside)+" # all of it\r\n")
	expect(t, blamedOn(t, r, h, "a.py"), past)
	r.Git("config", "blame.ignoreRevsFile", "")
	expect(t, blamedOn(t, r, h, "a.py"), plain)
	r.Write("skip", r.Git("rev-parse", "HEAD")+"\nabc123\n")
	r.Git("config", "--add", "blame.ignoreRevsFile", "skip")
	expect(t, blamedOn(t, r, h, "a.py"), "skip:2 is not a commit's full hash, and ignores nothing "+past)
}

func TestWithoutARevisionLinesAreThoseOfTheWorkTree(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("Start")
	r.Merge(1, "First", "a", "heat\n")
	r.Merge(2, "Second", "a", "heat\nspin\n")
	r.Write("a", "new\r\nheat\r\nspin\r\n")
	h := snapshot(t, r.Dir)
	expect(t, blamedOn(t, r, h, "a"), "#1 #2")
	h = h.WithView(model.View{CheckedOut: true})
	expect(t, blamedOn(t, r, h, "a"), "not committed yet #1 #2")
	expect(t, pullsFound(t, r, h, "lines:a:2-2"), "#1")
	expect(t, pullsFound(t, r, h, "lines:a:1"), "a:1-1 is not committed yet")
}

func TestDiffsFollowAttributesAndRunNoProgram(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("Start", ".gitattributes", "hidden -diff\nforced diff\nconverted diff=shout\nopaque diff=opaque\n")
	r.Merge(1, "Add", "hidden", "Needle\n", "forced", "a\x00\n", "converted", "a\n", "opaque", "a\n")
	h, gitFinds := snapshot(t, r.Dir), r.Git("log", "--first-parent", "-s", "--format=%H", "-SNeedle")
	r.Git("config", "diff.shout.textconv", "touch "+r.Path("ran"))
	r.Git("config", "diff.opaque.binary", "true")
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	change, err := diff(t, repo, h.Index, &h.Merges[0])
	r.Check(err)
	got := ""
	for _, f := range change.Files {
		got += fmt.Sprintf("%s +%d %s\n", f.Path, f.Additions, f.Omitted)
	}
	expect(t, got, "converted +1 \nforced +1 \nhidden +0 binary\nopaque +0 binary\n")
	found, _, err := searchFiles(t.Context(), r, h, "code:Needle")
	r.Check(err)
	expect(t, found, gitFinds)
	if _, err := os.Stat(r.Path("ran")); err == nil {
		t.Error("the textconv program ran")
	}
}

func TestTheEditorIsGits(t *testing.T) {
	r := gittest.New(t)
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	t.Setenv("VISUAL", "")
	for _, name := range []string{"EDITOR", "VISUAL", "core.editor", "GIT_EDITOR"} {
		if name == "core.editor" {
			r.Git("config", name, name)
		} else {
			t.Setenv(name, name)
		}
		expect(t, repo.Editor(), name)
	}
}
