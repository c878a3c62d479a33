package pack

import (
	"encoding/binary"
	"errors"
)

var errBadDelta = errors.New("bad delta")

// applyDelta builds an object in the space that reserve provides. A delta is two
// sizes, then instructions that each copy from the base or insert literal bytes.
func applyDelta(base, delta []byte, reserve func(size int) []byte) ([]byte, error) {
	baseSize, n := binary.Uvarint(delta)
	if n <= 0 || baseSize != uint64(len(base)) {
		return nil, errBadDelta
	}
	size, m := binary.Uvarint(delta[n:])
	if m <= 0 {
		return nil, errBadDelta
	}
	if size > MaxObject {
		return nil, ErrTooLarge
	}
	result := reserve(int(size))
	free := result
	for delta = delta[n+m:]; len(delta) > 0; {
		op := delta[0]
		delta = delta[1:]
		var piece []byte
		if op&0x80 == 0 {
			if op == 0 || int(op) > len(delta) {
				return nil, errBadDelta
			}
			piece, delta = delta[:op], delta[op:]
		} else {
			// Bits 0 to 3 say which bytes of the offset follow, and 4 to 6 which of the length.
			var fields uint64
			for bit := range 7 {
				if op&(1<<bit) != 0 {
					if len(delta) == 0 {
						return nil, errBadDelta
					}
					fields, delta = fields|uint64(delta[0])<<(8*bit), delta[1:]
				}
			}
			offset, length := fields&0xffffffff, fields>>32
			if length == 0 {
				length = 1 << 16
			}
			if offset+length > uint64(len(base)) {
				return nil, errBadDelta
			}
			piece = base[offset : offset+length]
		}
		if len(piece) > len(free) {
			return nil, errBadDelta
		}
		free = free[copy(free, piece):]
	}
	if len(free) > 0 {
		return nil, errBadDelta
	}
	return result, nil
}
