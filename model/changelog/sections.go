package changelog

import (
	"strings"
)

// section is the text of one release in the files of one path.
type section struct{ file, text string }

// unread empties the lines of each release that has been read before, but for its heading and its links' definitions.
func (r *Reader) unread(file, content string) string {
	var kept strings.Builder
	for content != "" {
		end := nextRelease(content)
		key := section{file, strings.TrimSpace(content[:end])}
		if !r.seen[key] {
			kept.WriteString(content[:end])
		} else {
			first := true
			for line := range strings.Lines(content[:end]) {
				if !first && line[0] != '[' {
					line = "\n"
				}
				kept.WriteString(line)
				first = false
			}
		}
		r.seen[key], content = true, content[end:]
	}
	return kept.String()
}

// nextRelease returns the start of the next line that is a heading with a version in it, or else the end of the text.
func nextRelease(content string) int {
	for at := 0; ; {
		i := strings.Index(content[at:], "\n#")
		if i < 0 {
			return len(content)
		}
		at += i + 1
		line, _, _ := strings.Cut(content[at:], "\n")
		if strings.HasPrefix(strings.TrimLeft(line, "#"), " ") && hasDottedNumber(line) {
			return at
		}
	}
}

func hasDottedNumber(s string) bool {
	for i := 1; i+1 < len(s); i++ {
		if s[i] == '.' && isDigit(s[i-1]) && isDigit(s[i+1]) {
			return true
		}
	}
	return false
}

// maxIndent bounds the indentation and markers before a line's text: Markdown's nesting takes time that grows with its square.
const maxIndent = 100

// withoutDeepLines empties the lines that are indented by more than maxIndent.
func withoutDeepLines(content string) []byte {
	kept := make([]byte, 0, len(content))
	for line := range strings.Lines(content) {
		isDeep := len(line) > maxIndent && len(line)-len(strings.TrimLeft(line, " \t>-*+0123456789.)")) > maxIndent
		if isDeep && strings.ContainsAny(line, " \t>") {
			line = "\n"
		}
		kept = append(kept, line...)
	}
	return kept
}
