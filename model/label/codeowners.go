package label

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mergelog/model"
)

// codeOwnersPlaces are where forges look for the file, in order. The first found is the only one used.
var codeOwnersPlaces = []string{".github/codeowners", "codeowners", "docs/codeowners", ".gitlab/codeowners"}

// codeOwners holds a file's sections. In each, the last matching rule wins;
// only GitLab has more than one.
type codeOwners [][]codeOwnersRule

type codeOwnersRule struct {
	// literal is a piece of the pattern that a file must hold, which is quick to check.
	literal string
	globs   []string
	teams   []claim
}

var (
	codeOwnersSection = regexp.MustCompile(`^\^?\[[^\]]+\](?:\[\d+\])?(\s.*)?$`)
	codeOwnersField   = regexp.MustCompile(`(?:\\.|\S)+`)
	lineEnd           = regexp.MustCompile(`\r\n?|\n`)
	globSyntax        = regexp.MustCompile(`[*?\[\\{].*`)
)

func parseCodeOwners(data []byte) (codeOwners, error) {
	sections := codeOwners{nil}
	var defaults []string
	for n, line := range lineEnd.Split(string(data), -1) {
		line = strings.TrimSpace(line)
		if header := codeOwnersSection.FindStringSubmatch(line); header != nil {
			sections, defaults = append(sections, nil), strings.Fields(header[1])
			continue
		}
		fields := codeOwnersField.FindAllString(line, -1)
		if comment := slices.IndexFunc(fields, func(f string) bool { return f[0] == '#' }); comment >= 0 {
			fields = fields[:comment]
		}
		if len(fields) == 0 {
			continue
		}
		pattern, people := fields[0], fields[1:]
		if len(people) == 0 {
			people = defaults
		}
		rule := codeOwnersRule{globs: gitignoreGlobs(pattern), literal: strings.Trim(globSyntax.ReplaceAllString(pattern, ""), "/")}
		if !doublestar.ValidatePattern(rule.globs[0]) {
			return nil, fmt.Errorf("line %d: %q is not a valid pattern", n+1, pattern)
		}
		for _, person := range people {
			if !strings.Contains(person, "@") {
				return nil, fmt.Errorf("line %d: %q is not a @user, @org/team or email address", n+1, person)
			}
			if slash := strings.LastIndexByte(person, '/'); slash >= 0 {
				rule.teams = append(rule.teams, claim{"team/" + slug(person[slash+1:]), model.FromOwners, "matching " + pattern, "CODEOWNERS"})
			}
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], rule)
	}
	return sections, nil
}

// gitignoreGlobs spells out gitignore's rules: a pattern floats unless it has an
// inner or leading slash, and a directory covers its contents. "docs/*" does not
// cover subdirectories.
func gitignoreGlobs(pattern string) []string {
	glob := strings.Trim(pattern, "/")
	switch {
	case glob == "":
		return []string{"**"}
	case !strings.Contains(strings.TrimSuffix(pattern, "/"), "/"):
		glob = "**/" + glob
	}
	switch {
	case strings.HasSuffix(pattern, "/"):
		return []string{glob + "/**/*"}
	case strings.HasSuffix(pattern, "/*"):
		return []string{glob}
	default:
		return []string{glob, glob + "/**"}
	}
}

func (c codeOwners) claims(file string) []claim {
	var found []claim
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	for _, rules := range c {
		for _, rule := range slices.Backward(rules) {
			if strings.Contains(file, rule.literal) && slices.ContainsFunc(rule.globs, matches) {
				found = append(found, rule.teams...)
				break
			}
		}
	}
	return found
}
