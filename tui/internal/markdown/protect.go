package markdown

import (
	"html"
	"regexp"
	"strings"

	"mergelog/model/text"
)

// Glamour drops whatever looks like HTML, and decodes entities into any
// character, ESC too. So it never sees "<" or "&": one-column characters from
// the private use area stand in for them until it has finished.
var (
	disguise = strings.NewReplacer("<", "\uf8f0", "&", "\uf8f1", "\uf8f0", "\ufffd", "\uf8f1", "\ufffd")
	restore  = strings.NewReplacer("\uf8f0", "<", "\uf8f1", "&")
)

var (
	fence       = regexp.MustCompile("^\\s*(```+|~~~+)(.*)$")
	longWord    = regexp.MustCompile(`\S{200}`)
	definition  = regexp.MustCompile(`^(\s*)(\[[^\]]+\]:)`)
	titledLink  = regexp.MustCompile(`\]\((\S+) +("[^"]*")\)`)
	anchorTag   = regexp.MustCompile(`(?i)<a\s[^>]*href=["']([^"']*)["'][^>]*>(.*?)</a>`)
	imageTag    = regexp.MustCompile(`(?i)<img\s[^>]*>`)
	imageSource = regexp.MustCompile(`(?i)\b(?:alt|src)=(?:"([^"]*)"|'([^']*)')`)
	breakTag    = regexp.MustCompile(`(?i)<br */?>`)
	layoutTag   = regexp.MustCompile(`</?(?:details|summary|blockquote|p|ul|ol|li|b|i|em|strong|code|sub|sup|h[1-6])(?: open)?>`)
	tableRule   = regexp.MustCompile(`^[ :|-]*(\|[ :]*-|-[ :]*\|)[ :|-]*$`)
	dashes      = regexp.MustCompile(`-+`)
	entity      = regexp.MustCompile(`&#?\w+;`)
)

// protect rewrites Markdown so that Glamour shows all of it.
func protect(source string) string {
	var out strings.Builder
	open, columns := "", 0
	for line := range strings.SplitSeq(source, "\n") {
		switch marker := fence.FindStringSubmatch(line); {
		case open == "" && marker != nil && !strings.Contains(marker[2], "`"):
			// Anything but a language's name on the opening line is the author's text.
			if open = marker[1]; strings.Contains(strings.TrimSpace(marker[2]), " ") {
				line = strings.Replace(line, open, open+"\n", 1)
			}
		case open != "" && marker != nil && strings.HasPrefix(marker[1], open) && strings.TrimSpace(marker[2]) == "":
			open = ""
		case open == "":
			line = outsideCode(definition.ReplaceAllString(line, `$1\$2`), flattenHTML)
			if strings.TrimSpace(line) == "" || tableRule.MatchString(line) && columns == 0 {
				columns = len(dashes.FindAllString(line, -1))
			} else if columns > 0 {
				line = keepSurplusCells(line, columns)
			}
		}
		// Glamour's time grows with the square of a word's length.
		if len(line) > 200 {
			line = longWord.ReplaceAllString(line, "$0 ")
		}
		out.WriteString(line + "\n")
	}
	return disguise.Replace(out.String())
}

// keepSurplusCells moves the cells that a table has no column for into its last.
func keepSurplusCells(row string, columns int) string {
	cells := strings.SplitN(strings.ReplaceAll(strings.Trim(row, " |"), `\|`, "\x00"), "|", columns)
	if last := &cells[len(cells)-1]; strings.Contains(*last, "|") {
		*last = strings.ReplaceAll(*last, "|", "\x00")
		return "|" + strings.ReplaceAll(strings.Join(cells, "|"), "\x00", `\|`) + "|"
	}
	return row
}

func outsideCode(line string, change func(string) string) string {
	parts := strings.Split(line, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = change(parts[i])
	}
	return strings.Join(parts, "`")
}

// flattenHTML keeps what a browser would show of the common tags. Any other, such as Vec<String>, is text.
func flattenHTML(s string) string {
	if strings.Contains(s, `")`) {
		s = titledLink.ReplaceAllString(s, "]($1) $2")
	}
	if strings.Contains(s, "<") {
		s = imageTag.ReplaceAllStringFunc(s, func(tag string) string {
			shown := "Image:"
			for _, attribute := range imageSource.FindAllStringSubmatch(tag, -1) {
				shown += " " + attribute[1] + attribute[2]
			}
			return shown
		})
		s = anchorTag.ReplaceAllString(s, "$2 ($1)")
		s = layoutTag.ReplaceAllString(breakTag.ReplaceAllString(s, " "), " ")
	}
	return entity.ReplaceAllStringFunc(s, func(e string) string { return text.Line(html.UnescapeString(e)) })
}
