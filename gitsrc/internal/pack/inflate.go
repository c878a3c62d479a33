package pack

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"math/bits"
)

// inflater decodes one zlib stream (RFC 1950, 1951) from memory into a buffer of
// just its size. A pack's streams are mostly a few hundred bytes, for which the
// libraries' streaming readers spend longer on their window and tables than on the data.
// BenchmarkInflate measures the gain.
type inflater struct {
	in []byte
	// at is how far in has been loaded into held, which has count bits.
	at    int
	held  uint64
	count uint

	literals, distances code
}

// code is a canonical Huffman code.
type code struct {
	// quick holds, for the next quickBits bits, a symbol<<4 | its length; 0 where the code is longer.
	quick [1 << quickBits]uint16
	// counts holds how many symbols have each length, and sorted lists them by length.
	counts [maxBits + 1]uint16
	sorted [288]uint16
}

const quickBits, maxBits = 9, 15

var (
	errDeflate = errors.New("bad compressed data")
	errLength  = errors.New("an entry is not as long as its header says")
)

var fixedLiterals, fixedDistances = func() (literals, distances code) {
	lengths := make([]uint8, 288+32)
	for symbol := range lengths {
		lengths[symbol] = 8
		switch {
		case symbol >= 288:
			lengths[symbol] = 5
		case 144 <= symbol && symbol < 256:
			lengths[symbol] = 9
		case 256 <= symbol && symbol < 280:
			lengths[symbol] = 7
		}
	}
	literals.set(lengths[:288])
	distances.set(lengths[288:])
	return literals, distances
}()

// set reports whether the lengths make a code. Only one of a single symbol, or of none, may be incomplete.
func (c *code) set(lengths []uint8) bool {
	c.counts = [maxBits + 1]uint16{}
	for _, n := range lengths {
		c.counts[n&maxBits]++
	}
	var next [maxBits + 1]uint16
	unused := 1
	for n := 1; n <= maxBits; n++ {
		unused = unused<<1 - int(c.counts[n])
		if unused < 0 {
			return false
		}
		if n < maxBits {
			next[n+1] = next[n] + c.counts[n]
		}
	}
	if used := len(lengths) - int(c.counts[0]); unused > 0 && used != int(c.counts[1]) {
		return false
	}
	for symbol, n := range lengths {
		if n != 0 {
			c.sorted[next[n&maxBits]] = uint16(symbol)
			next[n&maxBits]++
		}
	}
	// The table for each length is two copies of the one before, with that length's codes put in.
	c.quick[0] = 0
	word, symbols := uint16(0), c.sorted[:]
	for n := 1; n <= quickBits; n++ {
		copy(c.quick[1<<(n-1):1<<n], c.quick[:])
		for _, symbol := range symbols[:c.counts[n]] {
			c.quick[bits.Reverse16(word)>>(16-n)] = symbol<<4 | uint16(n)
			word++
		}
		word, symbols = word<<1, symbols[c.counts[n]:]
	}
	return true
}

// slow decodes a long code bit by bit. The length is 0 where the bits are no code.
func (c *code) slow(held uint64) (entry uint16) {
	word, first, skipped := 0, 0, 0
	for n := 1; n <= maxBits; n++ {
		word |= int(held >> (n - 1) & 1)
		count := int(c.counts[n])
		if word-first < count {
			return c.sorted[skipped+word-first]<<4 | uint16(n)
		}
		skipped, first, word = skipped+count, (first+count)<<1, word<<1
	}
	return 0
}

// fill loads at least 56 bits. Past the input's end they are zeros, which inflate finds out from at.
func (z *inflater) fill() {
	if z.at+8 <= len(z.in) {
		z.held |= binary.LittleEndian.Uint64(z.in[z.at:]) << z.count
		z.at, z.count = z.at+int(63-z.count)>>3, z.count|56
		return
	}
	for ; z.count < 56; z.at, z.count = z.at+1, z.count+8 {
		if z.at < len(z.in) {
			z.held |= uint64(z.in[z.at]) << z.count
		}
	}
}

// take returns n of the bits that are held.
func (z *inflater) take(n uint) int {
	value := z.held & (1<<n - 1)
	z.held, z.count = z.held>>n, z.count-n
	return int(value)
}

// symbol returns -1 where the bits held are no code.
func (z *inflater) symbol(c *code) int {
	entry := c.quick[z.held&(1<<quickBits-1)]
	if entry == 0 {
		entry = c.slow(z.held)
		if entry == 0 {
			return -1
		}
	}
	z.take(uint(entry & 15))
	return int(entry >> 4)
}

// bytes returns the next n whole bytes, or nil.
func (z *inflater) bytes(n int) []byte {
	start := z.at - int(z.count>>3)
	z.at, z.held, z.count = start+n, 0, 0
	if z.at > len(z.in) {
		return nil
	}
	return z.in[start:z.at]
}

// inflate fills out from the stream that in starts with, and returns that stream's length.
func (z *inflater) inflate(out, in []byte) (read int, err error) {
	if len(in) < 2 || in[0]&0x8f != 8 || in[1]&0x20 != 0 || binary.BigEndian.Uint16(in)%31 != 0 {
		return 0, errDeflate
	}
	z.in, z.at, z.held, z.count = in, 2, 0, 0
	written := 0
	for last := false; !last && err == nil; {
		z.fill()
		last = z.take(1) == 1
		switch z.take(2) {
		case 0:
			written, err = z.stored(out, written)
		case 1:
			written, err = z.block(out, written, &fixedLiterals, &fixedDistances)
		case 2:
			err = z.readCodes()
			if err == nil {
				written, err = z.block(out, written, &z.literals, &z.distances)
			}
		default:
			err = errDeflate
		}
	}
	if err != nil {
		return 0, err
	}
	if written != len(out) {
		return 0, errLength
	}
	if sum := z.bytes(4); sum == nil || binary.BigEndian.Uint32(sum) != adler32.Checksum(out) {
		return 0, errors.New("wrong Adler-32 checksum")
	}
	return z.at, nil
}

func (z *inflater) stored(out []byte, written int) (int, error) {
	sizes := z.bytes(4)
	if sizes == nil || sizes[0]^sizes[2] != 0xff || sizes[1]^sizes[3] != 0xff {
		return 0, errDeflate
	}
	data := z.bytes(int(binary.LittleEndian.Uint16(sizes)))
	if data == nil || len(data) > len(out)-written {
		return 0, errLength
	}
	return written + copy(out[written:], data), nil
}

func (z *inflater) readCodes() error {
	literals, distances, meta := z.take(5)+257, z.take(5)+1, z.take(4)+4
	var lengths [286 + 30]uint8
	for _, symbol := range []uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:meta] {
		z.fill()
		lengths[symbol] = uint8(z.take(3))
	}
	if literals > 286 || distances > 30 || !z.literals.set(lengths[:19]) {
		return errDeflate
	}
	all := lengths[:literals+distances]
	clear(all[:19])
	for i := 0; i < len(all); {
		if z.count < 14 {
			z.fill()
		}
		switch symbol := z.symbol(&z.literals); {
		case symbol < 0 || symbol == 16 && i == 0:
			return errDeflate
		case symbol < 16:
			all[i], i = uint8(symbol), i+1
		case symbol == 16:
			for end := i + 3 + z.take(2); i < end; i++ {
				if i < len(all) {
					all[i] = all[i-1]
				}
			}
		case symbol == 17:
			i += 3 + z.take(3)
		default:
			i += 11 + z.take(7)
		}
		if i > len(all) {
			return errDeflate
		}
	}
	if !z.literals.set(all[:literals]) || !z.distances.set(all[literals:]) {
		return errDeflate
	}
	return nil
}

// block keeps the bits in local variables, and so does by hand what fill, symbol and take do.
func (z *inflater) block(out []byte, written int, literals, distances *code) (int, error) {
	// A length and a distance take at most 48 bits.
	const longest, end, quick = 48, 256, 1<<quickBits - 1
	held, count := z.held, z.count
	for {
		switch {
		case count >= longest:
		case z.at+8 <= len(z.in):
			held |= binary.LittleEndian.Uint64(z.in[z.at:]) << (count & 63)
			z.at, count = z.at+int(63-count)>>3, count|56
		case z.at > len(z.in)+8:
			return 0, errDeflate
		default:
			z.held, z.count = held, count
			z.fill()
			held, count = z.held, z.count
		}
		entry := literals.quick[held&quick]
		if entry-1 < end<<4 && written < len(out) {
			for count >= quickBits && entry-1 < end<<4 && written < len(out) {
				out[written] = byte(entry >> 4)
				held, count, written = held>>(entry&15), count-uint(entry&15), written+1
				entry = literals.quick[held&quick]
			}
			continue
		}
		if entry == 0 {
			entry = literals.slow(held)
		}
		held, count = held>>(entry&15), count-uint(entry&15)
		symbol := int(entry >> 4)
		switch {
		case entry == 0 || symbol > 285:
			return 0, errDeflate
		case symbol == end:
			z.held, z.count = held, count
			return written, nil
		case written == len(out):
			return 0, errLength
		case symbol < end:
			out[written], written = byte(symbol), written+1
			continue
		}
		r := lengthRanges[(symbol-end-1)&31]
		length := int(r.first) + int(held&(1<<(r.bits&15)-1))
		held, count = held>>(r.bits&15), count-uint(r.bits)
		entry = distances.quick[held&quick]
		if entry == 0 {
			entry = distances.slow(held)
		}
		held, count = held>>(entry&15), count-uint(entry&15)
		if entry == 0 || entry>>4 > 29 {
			return 0, errDeflate
		}
		r = distanceRanges[entry>>4&31]
		distance := int(r.first) + int(held&(1<<(r.bits&15)-1))
		held, count = held>>(r.bits&15), count-uint(r.bits)
		if distance > written || length > len(out)-written {
			return 0, errLength
		}
		from, to := written-distance, written+length
		if length <= 16 && distance >= 16 && written+16 <= len(out) {
			// What this copies past the match is written over next.
			*(*[16]byte)(out[written:]), written = [16]byte(out[from:]), to
		}
		// A copy may overlap its own source, and then repeats it.
		for written < to {
			written += copy(out[written:to], out[from:written])
		}
	}
}

// valueRange is what a length's or a distance's symbol stands for: first, plus a number of that many bits.
type valueRange struct{ first, bits uint16 }

var lengthRanges, distanceRanges = func() (lengths, distances [32]valueRange) {
	length, distance := uint16(3), uint16(1)
	for i := range uint16(30) {
		lengths[i], distances[i] = valueRange{length, max(i/4, 1) - 1}, valueRange{distance, max(i/2, 1) - 1}
		length, distance = length+1<<lengths[i].bits, distance+1<<distances[i].bits
	}
	lengths[28] = valueRange{258, 0}
	return lengths, distances
}()
