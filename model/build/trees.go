package build

import (
	"mergelog/model"
)

// Trees is a change, as the trees before and after it.
type Trees struct{ Before, After model.Hash }

// Pair is a backport's change, and that of a possible source.
type Pair struct{ Own, Theirs Trees }

// SamePatch says of each pair whether its changes add and remove the same lines in the same files,
// whatever their place and spacing. It is false where that cannot be read.
type SamePatch func([]Pair) []bool

// TreesOf returns a row's change. It is not known at the edge of a shallow clone.
func TreesOf(x *model.Index, m *model.Merge) (change Trees, known bool) {
	base, tip := x.Span(m)
	change.After = x.Graph.Commits[tip].Tree
	if base != model.NoCommit {
		change.Before = x.Graph.Commits[base].Tree
	}
	return change, x.HasBase(m)
}
