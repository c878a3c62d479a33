package notes

import (
	"strings"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/internal/story"
	"mergelog/model/query"
)

func history() *model.History {
	note := func(s string) string { return "\n```release-note\n" + s + "\n```" }
	s := story.New()
	s.Build.URLTemplate = "https://example.com/{number}"
	s.Merge(1, "wren/a", "A\n\n/sig node storage"+note("Leases renew."))
	s.Merge(2, "kite/b", "B\n\n/sig node"+note("Action required: move the flag."))
	s.Merge(3, "kite/c", "C\n"+note("Two\nlines.\x1b[2J"))
	s.Merge(4, "kite/revert-1-a", "Undo [this](x) <b>")
	s.Merge(5, "kite/e", "E\n"+note("NONE"))
	s.Merge(6, "kite/automated-cherry-pick-of-#2-upstream-main", "Automated cherry pick of #2")
	h := s.History()
	h.Rows = h.Rows[:6]
	return h
}

func TestMarkdown(t *testing.T) {
	h := history()
	const want = "# Release notes for main\n\n" +
		"Of 5 pull requests: 3 with a release note, 1 with a body but no note, and 1 with no recorded body or note. " +
		"Git does not hold the notes of those, so this is not a complete upgrade checklist. `mergelog notes --titles` lists the rest by title.\n" + `
## Action required

- Action required: move the flag. ([#2](https://example.com/2), @kite)

## sig/node

- Leases renew. ([#1](https://example.com/1), @wren) **reverted by #4**

## Other

- Two
  lines.␛[2J

  ([#3](https://example.com/3), @kite)
`
	if got := New(h, h.Rows, Options{}).Markdown(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAnEntryGoesUnderTheLabelThatWasAskedFor(t *testing.T) {
	h := history()
	q, _ := query.Parse("sig:Storage", time.Now())
	if got := New(h, h.Numbered(1), Options{Query: q}).Markdown(); !strings.HasPrefix(got, "# Release notes for main (sig:Storage)") || !strings.Contains(got, "## sig/storage") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTitlesListTheRestAsText(t *testing.T) {
	h := history()
	got := New(h, h.Rows, Options{Titles: true}).Markdown()
	for _, want := range []string{"## No recorded body or note\n\n### Other\n\n- Undo \\[this\\](x) \\<b> ([#4]", "## No release note\n\n### Other\n\n- E ([#5]"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestEscape(t *testing.T) {
	for title, want := range map[string]string{
		"Fix __init__.py and max_age": `Fix \_\_init__.py and max_age`,
		"~a~ *b* &lt; &#27; & c":      `\~a\~ \*b\* \&lt; \&#27; & c`,
		"# Park `_a_ <b>`":            "\\# Park `_a_ <b>`",
		"> #1 again":                  `\> #1 again`,
	} {
		if got := escape(title); got != want {
			t.Errorf("%s: got %s, want %s", title, got, want)
		}
	}
}

func TestABreakingTitleRequiresActionAndOnlyALoginIsMentioned(t *testing.T) {
	s := story.New()
	s.Author = "Kite"
	s.Push("feat(dome)!: drop <old> shutters (#1)")
	s.Push("fix: stop!: now (#2)")
	h := s.History()
	if got := New(h, h.Rows, Options{}).Markdown(); !strings.HasSuffix(got, "## Action required\n\n- feat(dome)!: drop \\<old> shutters (#1, Kite)\n") {
		t.Errorf("got:\n%s", got)
	}
}
