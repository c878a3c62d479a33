package load

import (
	"cmp"
	"context"
	"math"
	"slices"

	"mergelog/gitsrc"
	"mergelog/model"
)

// walker reads the commits that an earlier graph lacks.
type walker struct {
	source  objectSource
	objects *gitsrc.Reader
	shallow map[model.Hash]bool
	// known is nil, or holds every ancestor of each of its commits.
	known   *model.Graph
	records map[model.Hash]*model.Record
	// sides are the other parents of the commits read so far.
	sides []model.Hash
}

func newWalker(source objectSource, objects *gitsrc.Reader, shallow map[model.Hash]bool) *walker {
	return &walker{source: source, objects: objects, shallow: shallow, records: map[model.Hash]*model.Record{}}
}

// recall takes up an earlier graph, unless that or the clone is shallow: the edge may have moved.
func (w *walker) recall(g *model.Graph) {
	lacksParent := func(c model.Commit) bool { return slices.Contains(c.Parents, model.NoCommit) }
	if len(w.shallow) == 0 && !slices.ContainsFunc(g.Commits, lacksParent) {
		w.known = g
	}
}

// needs reports whether h is a commit that has yet to be read.
func (w *walker) needs(h model.Hash) bool {
	isKnown := w.known != nil && w.known.Find(h) != model.NoCommit
	return h != model.Hash{} && !isKnown && w.records[h] == nil
}

func (w *walker) read(ctx context.Context, h model.Hash) (*model.Record, error) {
	r, err := w.objects.Commit(h)
	if gitsrc.IsAbsent(err) {
		return nil, w.source.ExplainAbsence(err)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if w.shallow[h] {
		// The parents stay as blanks, so that a merge is still seen to be one.
		clear(r.ParentHashes)
	}
	w.records[h] = r
	return r, nil
}

// graph orders what the tips reach.
func (w *walker) graph(tips []model.Hash) *model.Graph {
	if w.known == nil {
		return model.NewGraph(w.records, tips)
	}
	return w.known.Extend(w.records, tips)
}

// firstParents reads from h down to a commit already read, or until the walker
// holds limit commits. It returns the commit to go on from, or zero at the end.
func (w *walker) firstParents(ctx context.Context, h model.Hash, limit int, visit func(*model.Record)) (model.Hash, error) {
	for w.needs(h) {
		if len(w.records) >= limit {
			return h, nil
		}
		r, err := w.read(ctx, h)
		if err != nil {
			return h, err
		}
		visit(r)
		if len(r.ParentHashes) == 0 {
			break
		}
		h, w.sides = r.ParentHashes[0], append(w.sides, r.ParentHashes[1:]...)
	}
	return model.Hash{}, nil
}

// rest reads everything that the tip and the commits read so far lead to, or on an
// error keeps none of it. It goes in the order of meeting, which is near the order in a pack.
func (w *walker) rest(ctx context.Context, tip model.Hash, visit func(*model.Record)) error {
	var added []*model.Record
	add := func(r *model.Record) {
		added = append(added, r)
		visit(r)
	}
	for w.sides = append(w.sides, tip); len(w.sides) > 0; w.sides = w.sides[1:] {
		if _, err := w.firstParents(ctx, w.sides[0], math.MaxInt, add); err != nil {
			for _, r := range added {
				delete(w.records, r.Hash)
			}
			w.sides = nil
			return err
		}
	}
	return nil
}
