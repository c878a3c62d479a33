package label

import (
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// minOwned is the share of a change that an owner's files must make up. A merge
// that brushes a directory is not its owner's work, and a sweep is nobody's.
// In Kubernetes, SIG GCP owns two of #70954's five files, which is enough, but only one of #72348's three.
const minOwned = 0.4

// vote returns the labels that the changed files' rules agree on.
func vote(c change) []model.Label {
	var votes shares[string]
	var labels []model.Label
	for i, f := range c.all {
		for _, cl := range f.claims {
			switch {
			case cl.source == model.FromConfig:
				// The user wrote the rule, so any one file meets it.
				votes.add(cl.label, c.weight)
			case i >= len(c.files):
				// A mechanical file has no vote.
			case isOwner(cl.label):
				votes.add(cl.label, f.weight)
			default:
				// One changed API type makes an API change.
				votes.add(cl.label, c.weight)
			}
		}
	}
	for _, v := range votes {
		if v.weight >= minOwned*c.weight {
			labels = append(labels, explain(c, v.key))
		}
	}
	return labels
}

func isOwner(label string) bool {
	family, _, _ := strings.Cut(label, "/")
	return family == "sig" || family == "area" || family == "team"
}

// explain cites the rule that covers most of the label's files.
func explain(c change, label string) model.Label {
	var rules shares[claim]
	for _, f := range c.all {
		for _, cl := range f.claims {
			if cl.label == label {
				rules.add(cl, 1)
			}
		}
	}
	best := rules.top()
	evidence := filesOf(int(best.weight), len(c.all)) + " " + best.key.where + " (" + best.key.by + ")"
	others := -int(best.weight)
	for _, rule := range rules {
		others += int(rule.weight)
	}
	if others > 0 {
		evidence += ", and " + strconv.Itoa(others) + " more elsewhere"
	}
	return model.Label{Name: label, Source: best.key.source, Evidence: evidence}
}

func filesOf(some, all int) string { return text.Number(some) + " of " + text.Count(all, "file") }
