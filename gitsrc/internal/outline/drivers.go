package outline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Driver reports whether a line starts a section, as a diff driver's pattern does for git.
type Driver func(f *File, line int) bool

// sectionStarts holds, for drivers that come with git, the words with which a section starts.
var sectionStarts = map[string]string{
	"golang":   `func\b|type\s.*\b(?:struct|interface)\b`,
	"python":   `(?:async\s+)?def\s|class\s`,
	"ruby":     `(?:def|class|module)\s`,
	"rust":     `(?:(?:pub\S*|async|const|unsafe|extern|"\w+")\s+)*(?:fn|impl|trait|mod|struct|enum|union|macro_rules!)[\s<][^;]*$`,
	"markdown": `#{1,6}\s`,
	"ini":      `\[.+\]`,
	"tex":      `\\(?:part|chapter|(?:sub)*section)\b`,
	"html":     `<[hH][1-6]\b`,
}

// definingDrivers come with git too, and start a section at each definition.
var definingDrivers = strings.Fields("bash csharp elixir java kotlin objc perl php swift")

// NewDriver returns the driver that a diff attribute names, or nil for git's default rule. The
// pattern is its xfuncname setting, if any: a line matches the first of its expressions that fits, unless that starts with "!".
func NewDriver(name, pattern string) (Driver, error) {
	if pattern == "" && slices.Contains(definingDrivers, name) {
		return func(f *File, line int) bool {
			_, defines := f.function(line)
			return defines
		}, nil
	}
	if start, known := sectionStarts[name]; pattern == "" && known {
		pattern = `^\s*(?:` + start + `)`
	}
	if pattern == "" {
		return nil, nil
	}
	sources := strings.Split(pattern, "\n")
	expressions := make([]*regexp.Regexp, len(sources))
	for i, source := range sources {
		var err error
		expressions[i], err = regexp.Compile(strings.TrimPrefix(source, "!"))
		if err != nil {
			return nil, fmt.Errorf("the git setting diff.%s.xfuncname is not understood: %w", name, err)
		}
	}
	return func(f *File, line int) bool {
		s := strings.TrimRight(f.lines[line], "\r\n")
		i := slices.IndexFunc(expressions, func(e *regexp.Regexp) bool { return e.MatchString(s) })
		return i >= 0 && !strings.HasPrefix(sources[i], "!")
	}, nil
}
