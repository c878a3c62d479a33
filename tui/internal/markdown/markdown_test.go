package markdown

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

var coloured = Style{Profile: termenv.ANSI256, Heading: "1", Code: "2", Subtle: "3"}

func TestNoWordIsLostAndNoLineOverflows(t *testing.T) {
	long := strings.Repeat("x", 60_000)
	for source, want := range map[string]string{
		"Use Vec<String> & `a<b`":                                             "Vec<String> & a<b",
		`<a href="https://example.com/a">here</a>`:                            "here https://example.com/a",
		`<img alt="chart" src="https://example.com/c">`:                       "chart https://example.com/c",
		`![chart](https://example.com/c "rising")`:                            "chart https://example.com/c rising",
		"[ref]: https://example.com/unused":                                   "ref https://example.com/unused",
		"one<br>two <!-- never closed\nthree":                                 "one two never closed three",
		"```go some words\nopen\tfence":                                       "some words open fence",
		"| a | b |\n|---|---|\n| " + strings.Repeat("wide", 20) + " | last |": strings.Repeat("wide", 3) + " last",
		"| a | b |\n|---|---|\n| one | two | surplus |":                       "one two surplus",
		"&lt;T&gt; &#27;[2J &#x1b;c &#x202e;":                                 "<T> [2J",
		strings.Repeat("租约", 50):                                              strings.Repeat("租约", 50),
		strings.Repeat("> ", 500) + "deep":                                    "deep",
		long:                                                                  long,
	} {
		for _, style := range []Style{coloured, {Profile: termenv.Ascii}} {
			const width = 40
			var all strings.Builder
			for _, line := range Render(source, width, style) {
				if cells.Width(line) > width || strings.Contains(line, "\x1b[2J") || strings.ContainsFunc(ansi.Strip(line), text.Unsafe) {
					t.Errorf("%.40q: bad line %q", source, line)
				}
				all.WriteString(strings.ReplaceAll(ansi.Strip(line), " ", ""))
			}
			for word := range strings.FieldsSeq(want) {
				if !strings.Contains(all.String(), word) {
					t.Errorf("%.40q: no %.40q in %.200q", source, word, &all)
				}
			}
		}
	}
}

func TestMarkupBecomesStyle(t *testing.T) {
	got := strings.Join(Render("## Why\n\nIt is **urgent**.", 40, coloured), "\n")
	if ansi.Strip(got) != "Why\n\nIt is urgent." || !strings.Contains(got, "\x1b[1murgent") {
		t.Errorf("got %q", got)
	}
}

func BenchmarkUnbrokenWord(b *testing.B) {
	for b.Loop() {
		Render(strings.Repeat("x", 60_000), 80, coloured)
	}
}
