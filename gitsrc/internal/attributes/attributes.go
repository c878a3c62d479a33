// Package attributes looks up the attributes that git gives a file.
package attributes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mergelog/model/text"
)

// The states of an attribute that has no value of its own. No value can have a space in it.
const (
	Set   = " set"
	Unset = " unset"
	// Unspecified is for "!name". An attribute that no line mentions is "".
	Unspecified = " unspecified"
)

type assignment struct{ name, state string }

// rule is one line. It defines a macro, or else has a glob.
type rule struct {
	macro, glob string
	assignments []assignment
}

// Lookup remembers the files that it has read. Each goroutine needs its own.
type Lookup struct {
	// Read returns the .gitattributes of a directory, which is "" or ends in a slash.
	Read func(dir string) []byte
	// User is the user's own file, which all others override. Info is the clone's info/attributes, which overrides all.
	User, Info []byte

	user, info []rule
	rules      map[string][]rule
	macros     map[string][]assignment
}

// Of returns the state of each attribute that is given to a file.
func (l *Lookup) Of(file string) map[string]string {
	if l.rules == nil {
		l.start()
	}
	states := map[string]string{}
	l.apply(states, l.info, file)
	for end := len(file); end >= 0; {
		end = strings.LastIndexByte(file[:end], '/')
		l.apply(states, l.in(file[:end+1]), file[end+1:])
	}
	l.apply(states, l.user, file)
	return states
}

// start reads the files that may define macros.
func (l *Lookup) start() {
	l.rules, l.user, l.info = map[string][]rule{}, parse(l.User), parse(l.Info)
	l.macros = map[string][]assignment{"binary": {{"diff", Unset}, {"merge", Unset}, {"text", Unset}}}
	for _, r := range slices.Concat(l.user, l.in(""), l.info) {
		if r.macro != "" {
			l.macros[r.macro] = r.assignments
		}
	}
}

func (l *Lookup) in(dir string) []rule {
	rules, read := l.rules[dir]
	if !read {
		rules = parse(l.Read(dir))
		l.rules[dir] = rules
	}
	return rules
}

// apply goes backwards, since the last word on an attribute counts.
func (l *Lookup) apply(states map[string]string, rules []rule, file string) {
	for _, r := range slices.Backward(rules) {
		if r.macro == "" && doublestar.MatchUnvalidated(r.glob, file) {
			l.assign(states, r.assignments)
		}
	}
}

func (l *Lookup) assign(states map[string]string, assignments []assignment) {
	for _, a := range slices.Backward(assignments) {
		if states[a.name] != "" {
			continue
		}
		states[a.name] = a.state
		if a.state == Set {
			l.assign(states, l.macros[a.name])
		}
	}
}

var (
	patternAndRest = text.Pattern(`^\s*("(?:[^"\\]|\\.)*"|[^\s#!]\S*)(.*)`)
	// Braces are plain characters to git.
	literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)
)

func parse(data []byte) (rules []rule) {
	data, _ = text.Decode(data)
	for line := range strings.Lines(string(data)) {
		found := patternAndRest().FindStringSubmatch(line)
		if found == nil {
			continue
		}
		var r rule
		for field := range strings.FieldsSeq(found[2]) {
			r.assignments = append(r.assignments, parseAssignment(field))
		}
		if macro, isMacro := strings.CutPrefix(found[1], "[attr]"); isMacro {
			r.macro = macro
		} else {
			r.glob = asGlob(found[1])
		}
		if doublestar.ValidatePattern(r.glob) {
			rules = append(rules, r)
		}
	}
	return rules
}

func parseAssignment(field string) assignment {
	name, value, _ := strings.Cut(field, "=")
	switch {
	case strings.HasPrefix(name, "-"):
		return assignment{name[1:], Unset}
	case strings.HasPrefix(name, "!"):
		return assignment{name[1:], Unspecified}
	case value != "":
		return assignment{name, value}
	}
	return assignment{name, Set}
}

func asGlob(pattern string) string {
	if unquoted, err := strconv.Unquote(pattern); err == nil && pattern[0] == '"' {
		pattern = unquoted
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return literalBraces.Replace(strings.TrimPrefix(pattern, "/"))
}
