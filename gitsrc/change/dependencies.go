package change

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/dependency"
	"mergelog/model/text"
)

// Dependencies returns how the dependencies differ between two commits. The zero hash stands for an empty tree.
func (s Source) Dependencies(ctx context.Context, from, to model.Hash) (dependency.Changes, error) {
	r := s.readers(gitsrc.SmallCache).first()
	var trees [2]model.Hash
	for i, h := range []model.Hash{from, to} {
		if h == (model.Hash{}) {
			continue
		}
		commit, err := r.Commit(h)
		if err != nil {
			return dependency.Changes{}, err
		}
		trees[i] = commit.Tree
	}
	changes, err := s.newManifests(r).compare(ctx, build.Trees{Before: trees[0], After: trees[1]})
	if gitsrc.IsAbsent(err) {
		err = errors.New("cannot compare dependencies" + lacksContents)
	}
	return changes, err
}

// manifests compares dependencies for one goroutine.
type manifests struct {
	*reader
	source Source
	// last holds each path's latest reading. Going back through history, one commit's old version is the next one's new.
	last map[string]reading
}

type reading struct {
	version  model.Version
	versions dependency.Versions
}

func (s Source) newManifests(r *reader) *manifests {
	return &manifests{reader: r, source: s, last: map[string]reading{}}
}

// unreadableError is for a manifest that its own tools would refuse too.
type unreadableError struct{ error }

func (m *manifests) compare(ctx context.Context, pair build.Trees) (changes dependency.Changes, err error) {
	files, err := m.changed(pair)
	if err != nil {
		return changes, err
	}
	files = slices.DeleteFunc(files, func(f model.File) bool { return !dependency.IsManifest(f.Path) })
	// A manifest that moves takes its dependencies along.
	files, _, err = m.source.readers(gitsrc.SmallCache).findRenames(ctx, files, func(int) {})
	if err != nil {
		return changes, err
	}
	for _, f := range files {
		after, errAfter := m.versions(pair.After, f.Path, f.After)
		before, errBefore := m.versions(pair.Before, f.OldPath(), f.Before)
		err := errors.Join(errAfter, errBefore, ctx.Err())
		if unreadable, is := errors.AsType[unreadableError](err); is {
			changes.Unread = append(changes.Unread, fmt.Sprintf("%s could not be read: %s", f.Path, text.Line(unreadable.Error())))
			continue
		}
		if err != nil {
			return changes, err
		}
		changes.List = append(changes.List, dependency.Compare(f.Path, before, after)...)
	}
	return changes, nil
}

// versions reads one version of a manifest, which lies in the given tree.
func (m *manifests) versions(root model.Hash, file string, v model.Version) (dependency.Versions, error) {
	if !tree.Entry(v).IsFile() {
		return nil, nil
	}
	if m.last[file].version == v {
		return m.last[file].versions, nil
	}
	content, err := m.Blob(v.Hash)
	if gitsrc.IsPastLimit(err) {
		return nil, unreadableError{err}
	}
	if err != nil {
		return nil, err
	}
	inherits := false
	var errAbove error
	versions, err := dependency.Read(dependency.Manifest{Path: file, Content: content, Above: func() (above [][]byte) {
		inherits = true
		above, errAbove = m.above(root, file)
		return above
	}})
	if err != nil {
		return nil, unreadableError{err}
	}
	if !inherits {
		m.last[file] = reading{v, versions}
	}
	return versions, errAbove
}

// above returns the files of the same name in the folders above a file's own, nearest first.
func (m *manifests) above(root model.Hash, file string) (contents [][]byte, err error) {
	for dir := path.Dir(file); dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		e, err := m.Find(root, path.Join(dir, path.Base(file)))
		if err == nil && e.IsFile() {
			var content []byte
			content, err = m.Blob(e.Hash)
			contents = append(contents, content)
		}
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}
