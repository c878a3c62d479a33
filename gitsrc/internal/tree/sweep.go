package tree

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mergelog/model"
)

// Change is the trees before and after something was done.
type Change struct{ Before, After model.Hash }

// Edit is what a change did to one file.
type Edit struct{ Before, After Entry }

// Outcome is what a Sweep says of one change, besides its paths.
type Outcome struct {
	// Err is set for a change that may have been visited only in part.
	Err error
	// Sample is one of its files. Changes to the same paths have the same file as theirs.
	Sample Sample
}

// Sample is the edit to a file of that name, in whichever directory. It is zero for a change that touches nothing.
type Sample struct {
	Name string
	Edit
}

// Sweep compares many changes at once. It calls visit once for each file that any of them touches, in git's order,
// with the positions of those that do. Both are valid only during the call.
//
// It goes through all the versions of one directory before it starts on the next. A pack stores those as deltas of
// each other, so this is quicker than Diff for changes that follow each other in a history, newest first.
func (d *Differ) Sweep(ctx context.Context, changes []Change, visit func(path []byte, changes []int32)) []Outcome {
	s := sweep{Differ: d, visit: visit, used: make([]usage, len(changes)), outcomes: make([]Outcome, len(changes))}
	roots := make([]step, len(changes))
	for i, change := range changes {
		roots[i] = step{int32(i), change}
	}
	d.path = d.path[:0]
	s.directory(ctx, roots, 0)
	return s.outcomes
}

type sweep struct {
	*Differ
	visit func(path []byte, changes []int32)
	// used and outcomes have an element for each change.
	used     []usage
	outcomes []Outcome
	// spare are touches that have been dealt with, whose lists can be used again.
	spare []*touches
}

// step is what one change did to one directory.
type step struct {
	change int32
	Change
}

// touches are the changes to one name in a directory. A directory's name ends in a slash, and so sorts in git's order.
type touches struct {
	name   string
	asFile []int32
	asDir  []step
}

// directory follows the steps of the directory at s.path down to their files.
func (s *sweep) directory(ctx context.Context, steps []step, depth int) {
	byName := s.touchedNames(ctx, steps, depth)
	parent := len(s.path)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.path = append(s.path[:parent], name...)
		touched := byName[name]
		if len(touched.asFile) > 0 {
			s.visit(s.path, touched.asFile)
		}
		if len(touched.asDir) > 0 {
			s.directory(ctx, touched.asDir, depth+1)
		}
		s.spare = append(s.spare, touched)
	}
}

// touchedNames compares the two trees of each step.
func (s *sweep) touchedNames(ctx context.Context, steps []step, depth int) map[string]*touches {
	byName, parent := map[string]*touches{}, len(s.path)
	for _, at := range steps {
		outcome := &s.outcomes[at.change]
		outcome.Err = cmp.Or(outcome.Err, ctx.Err())
		if outcome.Err != nil {
			continue
		}
		outcome.Err = s.compare(at.Before, at.After, depth, &s.used[at.change], func(before, after Entry) error {
			name := s.path[parent:]
			touched := byName[string(name)]
			if touched == nil {
				touched = s.newTouches(string(name))
				byName[touched.name] = touched
			}
			if before.IsDir() || after.IsDir() {
				touched.asDir = append(touched.asDir, step{at.change, Change{before.Hash, after.Hash}})
			} else {
				touched.asFile = append(touched.asFile, at.change)
				outcome.Sample = Sample{touched.name, Edit{before, after}}
			}
			return nil
		})
	}
	return byName
}

func (s *sweep) newTouches(name string) *touches {
	if len(s.spare) == 0 {
		return &touches{name: name}
	}
	t := s.spare[len(s.spare)-1]
	s.spare, *t = s.spare[:len(s.spare)-1], touches{name, t.asFile[:0], t.asDir[:0]}
	return t
}
