package label

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/body"
)

// commitKinds names each conventional-commit type as Prow would, so that
// kind:bug means the same in every repository.
var commitKinds = map[string]string{
	"feat": "feature", "feature": "feature", "fix": "bug", "bugfix": "bug", "docs": "", "doc": "docs",
	"test": "", "tests": "test", "build": "", "chore": "", "ci": "", "perf": "", "refactor": "", "revert": "", "style": "",
}

var conventional = regexp.MustCompile(`^(\w+)(?:\(([^()]*)\))?!?: `)

// FromMessage returns the labels that a title and a body's commands give, and
// the names of those that the commands take away.
func FromMessage(title string, commands []body.Command) (labels []model.Label, removed []string) {
	add := func(name, quote string) {
		labels = with(labels, model.Label{Name: name, Source: model.FromMessage, Evidence: quote})
	}
	if strings.Contains(title, ": ") {
		if found := conventional.FindStringSubmatch(title); found != nil {
			word := strings.ToLower(found[1])
			if kind, ok := commitKinds[word]; ok {
				quote := `"` + strings.TrimSpace(found[0]) + `" in the title`
				add("kind/"+cmp.Or(kind, word), quote)
				for scope := range strings.SplitSeq(found[2], ",") {
					if scope = slug(scope); scope != "" {
						add("area/"+scope, quote)
					}
				}
			}
		}
	}
	for _, c := range commands {
		same := func(name string) bool { return model.LabelKey(name) == model.LabelKey(c.Label) }
		if c.Remove {
			labels = slices.DeleteFunc(labels, func(l model.Label) bool { return same(l.Name) })
			removed = append(removed, c.Label)
		} else {
			add(c.Label, `"`+c.Quote+`" in the message`)
			removed = slices.DeleteFunc(removed, same)
		}
	}
	return labels, removed
}

// maxLabels bounds the work spent on a message made of nothing but commands.
const maxLabels = 64

// with adds a label unless one of that name is there.
func with(labels []model.Label, l model.Label) []model.Label {
	if len(labels) >= maxLabels || slices.ContainsFunc(labels, func(have model.Label) bool { return have.Name == l.Name }) {
		return labels
	}
	return append(labels, l)
}

func hasFamily(labels []model.Label, family string) bool {
	return slices.ContainsFunc(labels, func(l model.Label) bool { return l.Family() == family })
}

// slug makes a label's value of a scope, prefix or directory name.
func slug(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`,*", r) })
	return strings.Trim(strings.Join(words, "-"), "._-/")
}
