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

	// large is the last object kept that did not fit. One is enough to walk a chain of them.
	large    object
	largeKey uint64
}

// object is a resolved entry, with the CRC-32 of that entry's own bytes.
type object struct {
	kind plumbing.ObjectType
	crc  uint32
	data []byte
}

type slot struct {
	key, start uint64
	size, crc  uint32
	kind       plumbing.ObjectType
}

func newCache(size int) cache {
	const usualObject = 256
	return cache{ring: make([]byte, size), slots: make([]slot, size/usualObject+1)}
}

func (c *cache) slot(key uint64) *slot {
	return &c.slots[(key*0x9e3779b97f4a7c15>>32)*uint64(len(c.slots))>>32]
}

func (c *cache) get(key uint64) (object, bool) {
	size := uint64(len(c.ring))
	if s := c.slot(key); s.key == key && s.kind != plumbing.InvalidObject && c.written-s.start <= size/4*3 {
		return object{s.kind, s.crc, c.ring[s.start%size:][:s.size]}, true
	}
	return c.large, c.largeKey == key && c.large.data != nil
}

// fits allows an eighth, because skipping to the ring's start may waste as much again.
func (c *cache) fits(n int) bool { return n <= len(c.ring)/8 }

func (c *cache) reserve(n int) []byte {
	if !c.fits(n) {
		return make([]byte, n)
	}
	at := int(c.written % uint64(len(c.ring)))
	if at+n > len(c.ring) {
		c.written, at = c.written+uint64(len(c.ring)-at), 0
	}
	c.written += uint64(n)
	return c.ring[at : at+n]
}

// keep takes an object whose data is the last reservation.
func (c *cache) keep(key uint64, o object) {
	if !c.fits(len(o.data)) {
		c.large, c.largeKey = o, key
		return
	}
	*c.slot(key) = slot{key, c.written - uint64(len(o.data)), uint32(len(o.data)), o.crc, o.kind}
}
