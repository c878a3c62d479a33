package model

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// PathMatches reports whether a file is the pattern, lies under it, or matches
// it as a glob. A glob without a slash matches a name in any directory.
func PathMatches(pattern, file string) bool {
	pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
	rest, hasPrefix := strings.CutPrefix(file, pattern)
	isRoot := pattern == "" || pattern == "."
	if isRoot || hasPrefix && (rest == "" || rest[0] == '/') {
		return true
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return false
	}
	if !strings.Contains(pattern, "/") {
		// This spares most files the glob.
		if !strings.HasSuffix(file, pattern[strings.LastIndexAny(pattern, `*?[]{}\`)+1:]) {
			return false
		}
		return doublestar.MatchUnvalidated(pattern, path.Base(file))
	}
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}
