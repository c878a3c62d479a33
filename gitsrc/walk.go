package gitsrc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/model"
)

// walker gathers commits, from an earlier graph where it can and from git otherwise.
type walker struct {
	objects objects
	store   store
	shallow map[model.Hash]bool
	// known may be nil.
	known   *model.Graph
	records map[model.Hash]*model.Record
	// sides are the other parents of the commits read so far.
	sides []model.Hash
}

func (w *walker) get(h model.Hash) (*model.Record, error) {
	r := w.recall(h)
	if r == nil {
		var err error
		if r, err = w.objects.commit(h); errors.Is(err, plumbing.ErrObjectNotFound) {
			return nil, missing(w.store, err)
		} else if err != nil {
			return nil, err
		}
	}
	if w.shallow[h] {
		// The parents stay as blanks, so that a merge is still seen to be one.
		clear(r.ParentHashes)
	}
	w.records[h] = r
	return r, nil
}

// missing explains the absence of an object that a whole clone must have.
func missing(s store, err error) error {
	return cmp.Or(s.diagnose(), fmt.Errorf("%w; run `git fsck`, and fetch or clone again", err))
}

func (w *walker) recall(h model.Hash) *model.Record {
	if w.known == nil {
		return nil
	}
	id := w.known.Find(h)
	if id == model.NoCommit || slices.Contains(w.known.Commits[id].Parents, model.NoCommit) {
		return nil
	}
	r := &model.Record{Commit: w.known.Commits[id]}
	for _, parent := range r.Parents {
		r.ParentHashes = append(r.ParentHashes, w.known.Commits[parent].Hash)
	}
	return r
}

// line reads first parents from h up to a commit already read, calling each
// until it returns false. It returns the commit to go on from, or zero at the end.
func (w *walker) line(ctx context.Context, h model.Hash, each func(*model.Record) bool) (model.Hash, error) {
	for more := true; h != (model.Hash{}) && w.records[h] == nil; {
		if !more {
			return h, nil
		}
		r, err := w.get(h)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return h, err
		}
		h, more = model.Hash{}, each(r)
		if len(r.ParentHashes) > 0 {
			h, w.sides = r.ParentHashes[0], append(w.sides, r.ParentHashes[1:]...)
		}
	}
	return model.Hash{}, nil
}

// rest reads everything that the tips and the lines read so far lead to. It
// takes them in the order they were met, which is near their order in a pack.
func (w *walker) rest(ctx context.Context, tips []model.Hash, each func(*model.Record) bool) error {
	for w.sides = append(w.sides, tips...); len(w.sides) > 0; w.sides = w.sides[1:] {
		if _, err := w.line(ctx, w.sides[0], each); err != nil {
			return err
		}
	}
	return nil
}

// frontier returns the commits of g where the ancestry of h, which may lie outside g, enters it.
func (w *walker) frontier(ctx context.Context, g *model.Graph, h model.Hash) ([]model.CommitID, error) {
	var found []model.CommitID
	seen := map[model.Hash]bool{{}: true}
	for pending := []model.Hash{h}; len(pending) > 0; pending = pending[1:] {
		h := pending[0]
		if id := g.Find(h); id != model.NoCommit {
			found = append(found, id)
		} else if !seen[h] {
			seen[h] = true
			r, err := w.get(h)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			pending = append(pending, r.ParentHashes...)
		}
	}
	return found, nil
}
