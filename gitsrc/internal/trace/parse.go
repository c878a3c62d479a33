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

// Each form has two groups, a path and a line, and earlier forms win.
var (
	// In Java the path is the package's: "at app//org.kiln.Oven$1.heat(Oven.java:12)".
	javaFrame = text.Pattern(`\bat (?:\S*/)?((?:[\w$]+\.)*)[\w$]+\.[^\s.(]+ ?\(([\w$-]+\.\w+):(\d{1,9})\)`)
	forms     = text.Pattern(strings.Join([]string{
		`File \\?"([^"]+?)\\?", line (\d{1,9})`,                                              // Python, and the same inside JSON
		`(?:at|in) (?:\w:)?(` + name + `)(?::| on | )line (\d{1,9})`,                         // C#, PHP, Perl
		`((?:\(\w+\)/|` + name + `/\(\w+\)/)*` + name + `)(?:\?[^\s:]*)?(?::|#L)(\d{1,9})\b`, // Go, Rust, JavaScript, Ruby, most compilers
		`(` + name + `\.\w+)(?:\(|:\[)(\d{1,9})(?:, ?\d+)*[)\]]`,                             // TypeScript, MSVC, PHP, Maven
	}, "|"))
	// A trace in a JSON log is one line.
	escapedBreak = text.Pattern(`(?:\\r)?\\n(\\t| )|(\d)\\n`)
	// A browser names a file by its address.
	webServer  = text.Pattern(`https?://[^/\s]+/`)
	separators = text.Pattern(`[/\\]+`)
)

// Parse returns every place that a text names, in order, with slashes in their paths.
func Parse(s string) (places []model.Place) {
	add := func(file, digits string) {
		// A bracket that the path does not close is around the place, as in make's "[Makefile:3: all]".
		if open := strings.LastIndexByte(file, '['); open > strings.LastIndexByte(file, ']') {
			file = file[open+1:]
		}
		if unescaped, err := url.PathUnescape(file); err == nil {
			file = unescaped
		}
		if line, _ := strconv.Atoi(digits); line > 0 {
			places = append(places, model.Place{Path: path.Clean(separators().ReplaceAllString(file, "/")), Line: line})
		}
	}
	s = escapedBreak().ReplaceAllString(webServer().ReplaceAllString(ansi.Strip(s), " "), "$2\n")
	for line := range strings.Lines(s) {
		if found := javaFrame().FindStringSubmatch(line); found != nil {
			add(strings.ReplaceAll(found[1], ".", "/")+found[2], found[3])
			continue
		}
		if strings.Contains(line, "(node:") || strings.Contains(line, "at node:") {
			continue
		}
		for _, found := range forms().FindAllStringSubmatch(line, -1) {
			for i := 1; i < len(found); i += 2 {
				if found[i] != "" {
					add(found[i], found[i+1])
				}
			}
		}
	}
	return places
}
