package query

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/model"
)

// Tally is how many merges carry a name.
type Tally struct {
	Name  string
	Count int
}

// Count tallies the names that each item is given, commonest first.
func Count(items []model.Item, names func(item model.Item, add func(string))) []Tally {
	counts := map[string]int{}
	add := func(name string) { counts[name]++ }
	for _, item := range items {
		names(item, add)
	}
	tallies := make([]Tally, 0, len(counts))
	for name, count := range counts {
		tallies = append(tallies, Tally{name, count})
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return tallies
}

// Tallies counts the values that items have for a qualifier: "author", "package", "label", or a family of labels such as "sig".
func Tallies(items []model.Item, key string) []Tally {
	if key == "author" {
		return Count(items, func(item model.Item, add func(string)) {
			if author := item.Merge().Author; author != "" {
				add(author)
			}
		})
	}
	if key == packageKey {
		return Count(items, func(item model.Item, add func(string)) {
			for _, changed := range item.Snapshot.PackagesOf(item.Row) {
				add(item.Snapshot.Packages[changed.Package].Name)
			}
		})
	}
	prefix := key + "/"
	if key == "label" {
		prefix = ""
	}
	return Count(items, func(item model.Item, add func(string)) {
		for _, label := range item.Labels() {
			if value, ok := strings.CutPrefix(label.Name, prefix); ok {
				add(value)
			}
		}
	})
}
