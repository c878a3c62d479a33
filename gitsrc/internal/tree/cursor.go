package tree

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"mergelog/model"
)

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

// compareNames orders entries as git does, a directory's name ending in a slash.
func compareNames(a, b *cursor) int {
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
