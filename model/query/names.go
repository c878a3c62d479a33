package query

import (
	"slices"
	"strings"
	"time"

	"mergelog/model"
)

// labelFilter matches labels of one family, or of any if family is empty.
func labelFilter(family string) func(string, time.Time) binder {
	return func(value string, _ time.Time) binder {
		value = strings.TrimPrefix(value, "~")
		name := value
		if family != "" {
			name = family + "/" + strings.TrimPrefix(value, family+"/")
		}
		return func(s *search) predicate {
			key := model.LabelKey(name)
			if i := slices.IndexFunc(s.Aliases, func(a model.Alias) bool { return a.From == key }); i >= 0 {
				key = model.LabelKey(s.Aliases[i].To)
			}
			var names, others []string
			for _, known := range s.corpus.labels() {
				if known.key == key || family == "" && strings.HasSuffix(known.key, "/"+key) {
					names = append(names, known.name)
				} else if other, ok := strings.CutPrefix(known.name, family+"/"); ok || family == "" {
					others = append(others, other)
				}
			}
			if names == nil && family == "" {
				s.suggest("label", value, others)
			} else if names == nil {
				s.suggest(family, value, others)
			}
			return func(row model.Row) bool {
				return slices.ContainsFunc(s.LabelsOf(row), func(l model.Label) bool { return slices.Contains(names, l.Name) })
			}
		}
	}
}

// authorFilter matches a login or a name, or else one word of a name.
func authorFilter(value string, _ time.Time) binder {
	value = strings.TrimPrefix(value, "@")
	return func(s *search) predicate {
		var exact, partly, others []string
		for _, known := range s.corpus.authors() {
			switch {
			case known.key == value:
				exact = append(exact, known.name)
			case strings.Contains(known.key, " ") && slices.Contains(strings.Fields(known.key), value):
				partly = append(partly, known.name)
			default:
				others = append(others, known.name)
			}
		}
		if exact == nil {
			exact = partly
		}
		if exact == nil {
			s.suggest("author", value, others)
		}
		return func(row model.Row) bool { return slices.Contains(exact, s.Merges[row].Author) }
	}
}
