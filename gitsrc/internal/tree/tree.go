// Package tree compares git trees in their raw form, without decoding the
// entries that are equal.
package tree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"mergelog/model"
)

const (
	// MaxDepth is the deepest nesting that is followed.
	MaxDepth = 2048
	// MaxEntries bounds one comparison. A few small trees that list each other
	// many times can describe billions of files.
	MaxEntries = 2_000_000
	// MaxPathBytes bounds the paths' lengths too, and for all of a Differ's
	// comparisons together, since such trees can be repeated in many commits.
	// The first freePathBytes of each do not count.
	MaxPathBytes  = 64 << 20
	freePathBytes = 1 << 20
)

// ErrLimit is wrapped by the error for a tree past one of the limits.
var ErrLimit = errors.New("tree is past a limit")

// Entry is one side of a changed file. The zero Entry is a file that is not there.
type Entry struct {
	Mode uint32
	Hash model.Hash
}

// IsFile reports whether the entry is a regular file.
func (e Entry) IsFile() bool { return e.Mode&0o170000 == 0o100000 }

// IsSubmodule reports whether the entry's hash is a commit of another repository.
func (e Entry) IsSubmodule() bool { return e.Mode&0o170000 == 0o160000 }

const dirMode = 0o040000

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.Mode&0o170000 == dirMode }

// Differ compares trees, reusing its buffers. Each goroutine needs its own.
type Differ struct {
	// Read returns a tree's content, which need only last until the next call.
	Read func(model.Hash) ([]byte, error)

	// levels holds both trees of each level being compared.
	levels  [][2][]byte
	path    []byte
	entries int
	// free is what is left of this comparison's freePathBytes, and spent counts towards MaxPathBytes.
	free, spent int
	visit       func(path []byte, before, after Entry)
}

// Diff calls visit for each file that differs, in git's order. The zero hash is
// the empty tree. The path is valid only during the call.
func (d *Differ) Diff(before, after model.Hash, visit func(path []byte, before, after Entry)) error {
	d.path, d.entries, d.free, d.visit = d.path[:0], 0, freePathBytes, visit
	if before == after {
		return nil
	}
	return d.diff(before, after, 0)
}

// emptyTree is known to git without being stored.
var emptyTree = model.Hash([]byte("\x4b\x82\x5d\xc6\x42\xcb\x6e\xb9\xa0\x60\xe5\x4b\xf8\xd6\x92\x88\xfb\xee\x49\x04"))

func (d *Differ) load(h model.Hash, depth, side int) (cursor, error) {
	if h == (model.Hash{}) || h == emptyTree {
		return cursor{}, nil
	}
	data, err := d.Read(h)
	d.levels[depth][side] = append(d.levels[depth][side][:0], data...)
	return cursor{tree: h, rest: d.levels[depth][side]}, err
}

func (d *Differ) diff(before, after model.Hash, depth int) error {
	if depth == MaxDepth {
		return fmt.Errorf("%w: nested more than %d deep", ErrLimit, MaxDepth)
	}
	if depth == len(d.levels) {
		d.levels = append(d.levels, [2][]byte{})
	}
	b, err := d.load(after, depth, 1)
	if err != nil {
		return err
	}
	a, err := d.load(before, depth, 0)
	for err == nil && len(a.rest)+len(b.rest) > 0 {
		skipEqual(&a, &b)
		err = errors.Join(a.peek(), b.peek())
		if err != nil || a.size+b.size == 0 {
			break
		}
		switch order := compare(&a, &b); {
		case order < 0:
			err = d.changed(a.name, a.take(), Entry{}, depth)
		case order > 0:
			err = d.changed(b.name, Entry{}, b.take(), depth)
		default:
			err = d.changed(a.name, a.take(), b.take(), depth)
		}
	}
	return err
}

func (d *Differ) changed(name []byte, before, after Entry, depth int) (err error) {
	if before == after {
		return nil
	}
	d.entries++
	if d.entries > MaxEntries {
		return fmt.Errorf("%w: more than %d changed entries", ErrLimit, MaxEntries)
	}
	parent := len(d.path)
	d.free -= parent + len(name)
	if d.free < 0 {
		d.spent += parent + len(name)
		if d.spent > MaxPathBytes {
			return fmt.Errorf("%w: more than %d MB of paths", ErrLimit, MaxPathBytes>>20)
		}
	}
	d.path = append(d.path, name...)
	if before.IsDir() || after.IsDir() {
		d.path = append(d.path, '/')
		if before.Hash != after.Hash {
			err = d.diff(before.Hash, after.Hash, depth+1)
		}
	} else {
		d.visit(d.path, before, after)
	}
	d.path = d.path[:parent]
	return err
}

// cursor walks entries of the form "MODE NAME\0HASH".
type cursor struct {
	tree model.Hash
	rest []byte
	// The entry that peek found; size is 0 at the end.
	size  int
	name  []byte
	entry Entry
}

const hashSize = len(model.Hash{})

// skipEqual passes the entries that both trees start with, which is nearly all of them.
func skipEqual(a, b *cursor) {
	same, limit := 0, min(len(a.rest), len(b.rest))
	for same+8 <= limit && binary.LittleEndian.Uint64(a.rest[same:]) == binary.LittleEndian.Uint64(b.rest[same:]) {
		same += 8
	}
	for same < limit && a.rest[same] == b.rest[same] {
		same++
	}
	at := 0
	if same == len(a.rest) && same == len(b.rest) {
		at = same
	}
	for {
		nul := bytes.IndexByte(a.rest[at:same], 0)
		if nul < 0 || at+nul+1+hashSize > same {
			break
		}
		at += nul + 1 + hashSize
	}
	a.rest, b.rest = a.rest[at:], b.rest[at:]
}

func (c *cursor) peek() error {
	c.size = 0
	if len(c.rest) == 0 {
		return nil
	}
	var mode uint32
	space := 0
	for ; space < len(c.rest) && space < 7 && c.rest[space]&^7 == '0'; space++ {
		mode = mode<<3 | uint32(c.rest[space]&7)
	}
	nul := bytes.IndexByte(c.rest, 0)
	if mode == 0 || nul < space+2 || c.rest[space] != ' ' || nul+1+hashSize > len(c.rest) {
		return fmt.Errorf("tree %s is malformed; run `git fsck`", c.tree)
	}
	c.size, c.name = nul+1+hashSize, c.rest[space+1:nul]
	c.entry = Entry{mode, model.Hash(c.rest[nul+1:])}
	if c.entry.IsFile() {
		// Old trees hold modes such as 100664, of which git heeds one bit.
		c.entry.Mode = 0o100644 | mode>>6&1*0o111
	}
	return nil
}

func (c *cursor) take() Entry {
	c.rest = c.rest[c.size:]
	return c.entry
}

// compare orders entries as git does, a directory's name ending in a slash.
func compare(a, b *cursor) int {
	if a.size == 0 || b.size == 0 {
		return b.size - a.size
	}
	n := min(len(a.name), len(b.name))
	if order := bytes.Compare(a.name[:n], b.name[:n]); order != 0 {
		return order
	}
	return a.byteAt(n) - b.byteAt(n)
}

func (c *cursor) byteAt(i int) int {
	switch {
	case i < len(c.name):
		return int(c.name[i]) * 2
	case c.entry.IsDir():
		// Odd, so that a forged name with a slash in it never equals a directory's.
		return '/'*2 + 1
	default:
		return 0
	}
}
