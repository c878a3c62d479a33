package gitsrc

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"mergelog/gitsrc/internal/pack"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

// The sizes of a Reader's delta cache, for a few objects and for a whole history.
const (
	SmallCache = 1 << 20
	LargeCache = 16 << 20
)

// MaxSettingsFile bounds the files that hold settings, in bytes. It is GitHub's limit for CODEOWNERS.
const MaxSettingsFile = 3 << 20

// Refetch is the command that completes a partial clone, for messages.
const Refetch = "`git fetch --refetch --no-filter`"

// ErrNotACommit is for a name that leads to another kind of object.
var ErrNotACommit = errors.New("it names a tree or a file, not a commit; give a branch, tag or commit")

// ReadError says which object could not be read.
type ReadError struct {
	Kind  plumbing.ObjectType
	Hash  model.Hash
	Cause error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("read %s %s: %v", e.Kind, e.Hash.Short(), e.Cause)
}

func (e *ReadError) Unwrap() error { return e.Cause }

// IsAbsent reports whether an error is for an object that the clone does not have.
func IsAbsent(err error) bool { return errors.Is(err, plumbing.ErrObjectNotFound) }

// IsPastLimit reports whether an error is for an object or a tree too large to read.
func IsPastLimit(err error) bool {
	return errors.Is(err, tree.ErrLimit) || errors.Is(err, pack.ErrTooLarge)
}

// Reader reads objects, and is go-git's object storer. Each goroutine needs its own.
type Reader struct {
	read    readObject
	commits commitParser
}

// NewReader returns a Reader that keeps up to cacheSize bytes of delta bases.
func (r *Repo) NewReader(cacheSize int) *Reader { return &Reader{read: r.store.reader(cacheSize)} }

// Borrow returns an object's content, which is valid only until the Reader's next
// use. It is for work that reads thousands of objects and keeps none.
func (r *Reader) Borrow(h model.Hash, want plumbing.ObjectType) ([]byte, error) {
	kind, data, err := r.read(h)
	if err != nil {
		return nil, &ReadError{want, h, err}
	}
	if kind != want {
		return nil, fmt.Errorf("%s is a %s where a %s should be; run `git fsck`", h.Short(), kind, want)
	}
	return data, nil
}

// Blob returns a file's content.
func (r *Reader) Blob(h model.Hash) ([]byte, error) {
	blob, err := object.GetBlob(r, plumbing.Hash(h))
	if err != nil {
		return nil, err
	}
	content, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, blob.Size)
	_, err = io.ReadFull(content, data)
	return data, err
}

// Tree returns a directory's entries.
func (r *Reader) Tree(h model.Hash) (*object.Tree, error) {
	return object.GetTree(r, plumbing.Hash(h))
}

// NewDiffer returns a comparer of trees that reads through r.
func (r *Reader) NewDiffer() *tree.Differ {
	return &tree.Differ{Read: func(h model.Hash) ([]byte, error) { return r.Borrow(h, plumbing.TreeObject) }}
}

// Peel follows tags to a commit. The time is the outermost tag's, or 0.
func (r *Reader) Peel(h model.Hash) (commit model.Hash, tagged int64, err error) {
	const maxNestedTags = 100
	for range maxNestedTags {
		kind, _, err := r.read(h)
		if err != nil || kind == plumbing.CommitObject {
			return h, tagged, err
		}
		if kind != plumbing.TagObject {
			break
		}
		tag, err := object.GetTag(r, plumbing.Hash(h))
		if err != nil {
			return h, 0, fmt.Errorf("decode tag %s: %w; run `git fsck`", h.Short(), err)
		}
		if tagged == 0 {
			tagged = max(0, tag.Tagger.When.Unix())
		}
		h = model.Hash(tag.Target)
	}
	return h, 0, ErrNotACommit
}

// EncodedObject returns an object for go-git to decode.
func (r *Reader) EncodedObject(kind plumbing.ObjectType, h plumbing.Hash) (plumbing.EncodedObject, error) {
	var data []byte
	var err error
	if kind == plumbing.AnyObject {
		kind, data, err = r.read(model.Hash(h))
	} else {
		data, err = r.Borrow(model.Hash(h), kind)
	}
	if err != nil {
		return nil, err
	}
	return &stored{hash: h, kind: kind, data: bytes.Clone(data)}, nil
}

// HasEncodedObject returns nil for an object that can be read.
func (r *Reader) HasEncodedObject(h plumbing.Hash) error {
	_, err := r.EncodedObjectSize(h)
	return err
}

// EncodedObjectSize returns the size of an object's content.
func (r *Reader) EncodedObjectSize(h plumbing.Hash) (int64, error) {
	_, data, err := r.read(model.Hash(h))
	return int64(len(data)), err
}

// NewEncodedObject returns an empty object in memory.
func (*Reader) NewEncodedObject() plumbing.EncodedObject { return &plumbing.MemoryObject{} }

// SetEncodedObject fails, since a Reader never writes.
func (*Reader) SetEncodedObject(plumbing.EncodedObject) (plumbing.Hash, error) {
	return plumbing.ZeroHash, errors.ErrUnsupported
}

// AddAlternate fails, since a Reader never writes.
func (*Reader) AddAlternate(string) error { return errors.ErrUnsupported }

// IterEncodedObjects fails, since a Reader finds objects only by their hashes.
func (*Reader) IterEncodedObjects(plumbing.ObjectType) (storer.EncodedObjectIter, error) {
	return nil, errors.ErrUnsupported
}

// stored is an object whose hash is known. A MemoryObject would compute it again.
type stored struct {
	plumbing.MemoryObject
	hash plumbing.Hash
	kind plumbing.ObjectType
	data []byte
}

func (s *stored) Hash() plumbing.Hash            { return s.hash }
func (s *stored) Type() plumbing.ObjectType      { return s.kind }
func (s *stored) Size() int64                    { return int64(len(s.data)) }
func (s *stored) Reader() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(s.data)), nil }
