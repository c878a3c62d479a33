package pack

import "github.com/go-git/go-git/v5/plumbing"

// cache keeps recent objects in a ring, so that reading allocates nothing.
// Objects are built in place: reserve, fill, keep. The oldest quarter of the
// ring counts as lost, and no reservation takes more than that, so a base that
// get returned survives the reservation for its delta's result.
type cache struct {
	ring  []byte
	slots []slot
	// written counts all bytes ever reserved; modulo the ring's size it is a position.
	written uint64
	// reserved is the size of the last reservation, or -1 if that was not in the ring.
	reserved int
	// large is the last object kept that did not fit. One is enough to walk a chain of them.
	large largeObject
	// outside is the last reservation that did not fit.
	outside []byte
}

type slot struct {
	key, start uint64
	size       int32
	kind       plumbing.ObjectType
}

type largeObject struct {
	key  uint64
	kind plumbing.ObjectType
	data []byte
}

func newCache(size int) cache {
	const usualObject = 256
	return cache{ring: make([]byte, size), slots: make([]slot, size/usualObject+1)}
}

func (c *cache) slot(key uint64) *slot {
	return &c.slots[(key*0x9e3779b97f4a7c15>>32)*uint64(len(c.slots))>>32]
}

func (c *cache) get(key uint64) (plumbing.ObjectType, []byte, bool) {
	size := uint64(len(c.ring))
	if s := c.slot(key); s.key == key && s.kind != plumbing.InvalidObject && c.written-s.start <= size/4*3 {
		return s.kind, c.ring[s.start%size:][:s.size], true
	}
	return c.large.kind, c.large.data, c.large.key == key && c.large.data != nil
}

func (c *cache) reserve(n int) []byte {
	// Skipping to the ring's start may waste as much again, hence an eighth.
	if n > len(c.ring)/8 {
		c.reserved, c.outside = -1, make([]byte, n)
		return c.outside
	}
	at := int(c.written % uint64(len(c.ring)))
	if at+n > len(c.ring) {
		c.written, at = c.written+uint64(len(c.ring)-at), 0
	}
	c.written, c.reserved = c.written+uint64(n), n
	return c.ring[at : at+n]
}

func (c *cache) keep(key uint64, kind plumbing.ObjectType) {
	if c.reserved < 0 {
		c.large = largeObject{key, kind, c.outside}
		return
	}
	*c.slot(key) = slot{key, c.written - uint64(c.reserved), int32(c.reserved), kind}
}
