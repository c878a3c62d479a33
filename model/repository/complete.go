package repository

import (
	"mergelog/model"
	"mergelog/model/query"
)

// Complete is query.Complete, with the paths at each snapshot's tip as those that exist.
func (s *Set) Complete(h *model.History, input string) (start int, endings []string) {
	finders := map[*model.Snapshot]func(string) bool{}
	return query.Complete(h, input, func(path string) bool {
		return h.Any(func(snapshot *model.Snapshot) bool {
			if finders[snapshot] == nil {
				finders[snapshot] = s.Of(snapshot).Existing(snapshot)
			}
			return finders[snapshot](path)
		})
	})
}
