package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mergelog/model"
	"mergelog/model/release"
	"mergelog/model/text"
)

func releaseFilter(value string, _ time.Time) binder {
	return func(s *search) predicate {
		named := s.tagsNamed(value)
		if named == nil {
			all := make([]string, len(s.Releases))
			for i, tag := range s.Releases {
				all[i] = tag.Name
			}
			s.suggest("release", value, all)
			return func(model.Row) bool { return false }
		}
		// Of several tags on one commit, each ships what the first does.
		commits := map[model.Hash]bool{}
		for _, tag := range named {
			commits[tag.Commit] = true
		}
		rivals := slices.DeleteFunc(slices.Clone(s.Releases), func(tag model.Tag) bool { return !release.AreKin(tag, named[0]) })
		if slices.ContainsFunc(named, release.IsFinal) {
			rivals = release.FinalsFirst(rivals)
		}
		first := s.Graph.FirstContaining(rivals)
		shipped := func(row model.Row) bool { return commits[first(s.Merges[row].Commit).Commit] }
		s.explainRelease(value, named[len(named)-1].Name, shipped)
		return shipped
	}
}

// tagsNamed returns the tags of one family that a value names: the project's own, if it names any.
func (s *search) tagsNamed(value string) (named []model.Tag) {
	for _, part := range []bool{false, true} {
		for _, tag := range s.Releases {
			if tag.Part == part && inSeries(text.Fold(tag.Name), value) && (named == nil || release.AreKin(tag, named[0])) {
				named = append(named, tag)
			}
		}
		if named != nil {
			break
		}
	}
	return named
}

// inSeries reports whether a tag is the value or continues it after a dot. What
// comes before the version, such as "v", need not be typed.
func inSeries(tag, value string) bool {
	version := tag[max(0, strings.IndexAny(tag, "0123456789")):]
	return strings.HasPrefix(tag+".", value+".") || strings.HasPrefix(version+".", strings.TrimPrefix(value, "v")+".")
}

// explainRelease says where the merges are that first shipped in a release, if not all are in view.
func (s *search) explainRelease(value, newest string, shipped predicate) {
	all, outside := 0, 0
	for row := range s.Merges {
		if !s.Merges[row].Hidden && shipped(model.Row(row)) {
			if all++; !s.Contains(model.Row(row)) {
				outside++
			}
		}
	}
	if all == 0 {
		s.hints = append(s.hints, fmt.Sprintf("release:%s is no merge's first release; use -r %s for all that it holds", quote(value), newest))
	} else if outside > 0 {
		s.hints = append(s.hints, fmt.Sprintf("release:%s has %s outside %s; use -r %s", quote(value), text.Count(outside, "merge"), s.Range, newest))
	}
}
