package changelog

import (
	"slices"
	"strings"

	"mergelog/model/text"
)

var (
	rstLink = text.Pattern("`([^`<>\n]+?) <(https?://[^\\s>]+)>`__?")
	rstPull = text.Pattern(":(?:pr|pull|gh-?pull):`#?(\\d+)`")
)

// fromRST writes reStructuredText's headings, links and pull request roles as Markdown, line for line.
func fromRST(s string) string {
	const deepest = 6
	lines := strings.Split(s, "\n")
	// A heading's level is the order in which its underline was first used.
	var styles []string
	for i := 1; i < len(lines); i++ {
		rule, above := strings.TrimRight(lines[i], " "), lines[i-1]
		if len(rule) < 3 || !strings.ContainsAny(rule[:1], `=-~^"'+*#`) || strings.Trim(rule, rule[:1]) != "" || strings.TrimSpace(above) == "" {
			continue
		}
		style := rule[:1]
		if i > 1 && strings.TrimRight(lines[i-2], " ") == rule {
			style, lines[i-2] = style+style, ""
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		lines[i-1], lines[i] = strings.Repeat("#", min(deepest, 1+slices.Index(styles, style)))+" "+above, ""
	}
	return rstPull().ReplaceAllString(rstLink().ReplaceAllString(strings.Join(lines, "\n"), "[$1]($2)"), "PR #$1")
}
