// Package trace reads stack traces and compilers' messages, and finds which
// files of a repository they speak of.
package trace

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"mergelog/model/text"

	"github.com/charmbracelet/x/ansi"

	"mergelog/model"
)

// name matches a path that ends in a word. One with a space is matched from there on, which is usually enough.
const name = `[^\s"'` + "`" + `:()<>,=|]*[\pL\pN_]`

// spacedName matches an absolute path, whose spaces are safe to take where the form says where it ends.
const spacedName = `[/\\][^"'` + "`" + `:<>|]*?[\pL\pN_]`

// Each form has two groups, a path and a line, and earlier forms win.
var (
	// In Java the path is the package's: "at app//org.kiln.Oven$1.heat(Oven.java:12)".
	javaFrame = text.Pattern(`\bat (?:\S*/)?((?:[\w$]+\.)*)[\w$]+\.[^\s.(]+ ?\(([\w$-]+\.\w+):(\d{1,9})\)`)
	forms     = text.Pattern(strings.Join([]string{
		`File \\?"([^"]+?)\\?", line (\d{1,9})`,                                              // Python, and the same inside JSON
		`(?:at|in) (?:\w:)?(` + name + `|` + spacedName + `)(?::| on | )line (\d{1,9})`,      // C#, PHP, Perl
		`((?:\(\w+\)/|` + name + `/\(\w+\)/)*` + name + `)(?:\?[^\s:]*)?(?::|#L)(\d{1,9})\b`, // Go, Rust, JavaScript, Ruby, most compilers
		`(` + name + `\.\w+)(?:\(|:\[)(\d{1,9})(?:, ?\d+)*[)\]]`,                             // TypeScript, MSVC, PHP, Maven
	}, "|"))
	// A trace in a JSON log is one line.
	escapedBreak = text.Pattern(`(?:\\r)?\\n(\\t| )|(\d)\\n`)
	// A browser names a file by its address.
	webServer  = text.Pattern(`https?://[^/\s]+/`)
	separators = text.Pattern(`[/\\]+`)
)

// Mention is a place that a text names, with slashes in its path.
type Mention struct {
	model.Place
	// lead is the words before the path, which are part of it if it has spaces.
	lead string
	// inJVM is true where the path is made of a class's package and its file's name.
	inJVM bool
}

// longestLead is in bytes.
const longestLead = 200

// Parse returns every place that a text names, in order.
func Parse(s string) (mentions []Mention) {
	add := func(m Mention, file, digits string) {
		// A bracket that the path does not close is around the place, as in make's "[Makefile:3: all]".
		if open := strings.LastIndexByte(file, '['); open > strings.LastIndexByte(file, ']') {
			file = file[open+1:]
		}
		if unescaped, err := url.PathUnescape(file); err == nil {
			file = unescaped
		}
		if line, _ := strconv.Atoi(digits); line > 0 {
			m.Place = model.Place{Path: path.Clean(separators().ReplaceAllString(file, "/")), Line: line}
			mentions = append(mentions, m)
		}
	}
	s = escapedBreak().ReplaceAllString(webServer().ReplaceAllString(ansi.Strip(s), " "), "$2\n")
	for line := range strings.Lines(s) {
		if found := javaFrame().FindStringSubmatch(line); found != nil {
			add(Mention{inJVM: true}, strings.ReplaceAll(found[1], ".", "/")+found[2], found[3])
			continue
		}
		if strings.Contains(line, "(node:") || strings.Contains(line, "at node:") {
			continue
		}
		for _, at := range forms().FindAllStringSubmatchIndex(line, -1) {
			for at = at[2:]; len(at) > 0; at = at[4:] {
				if at[0] >= 0 {
					lead := strings.ReplaceAll(line[max(0, at[0]-longestLead):at[0]], `\`, "/")
					add(Mention{lead: lead}, line[at[0]:at[1]], line[at[2]:at[3]])
				}
			}
		}
	}
	return mentions
}
