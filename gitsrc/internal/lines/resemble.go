package lines

import (
	"slices"
	"unicode"
)

// Resemblance finds the old line that each line of a reformatting came from. It weighs lines as
// `git blame --ignore-rev` does, by the pairs of neighbouring bytes that they share.
type Resemblance struct {
	before, after []string
	// unclaimed holds the pairs of each old line that no new line has taken yet.
	unclaimed map[int]pairs
	// matched holds the matches within each edit that has been asked about.
	matched map[Edit][]match
}

// NewResemblance is for two versions of a text.
func NewResemblance(before, after []string) *Resemblance {
	return &Resemblance{before, after, map[int]pairs{}, map[Edit][]match{}}
}

// pairs are a line's pairs of bytes, sorted, in lower case and with white space as 0.
type pairs []uint16

func pairsOf(line string) (p pairs) {
	var last byte
	for _, b := range append([]byte(line), ' ') {
		switch {
		case b <= unicode.MaxASCII && unicode.IsSpace(rune(b)):
			b = 0
		case 'A' <= b && b <= 'Z':
			b += 'a' - 'A'
		}
		if last|b != 0 {
			p = append(p, uint16(last)<<8|uint16(b))
		}
		last = b
	}
	slices.Sort(p)
	return p
}

// shared counts the pairs that both have. It hands each of the rest of p's to left, if that is set.
func (p pairs) shared(other pairs, left func(uint16)) (n int) {
	for _, pair := range p {
		for len(other) > 0 && other[0] < pair {
			other = other[1:]
		}
		if len(other) > 0 && other[0] == pair {
			n, other = n+1, other[1:]
		} else if left != nil {
			left(pair)
		}
	}
	return n
}

func (r *Resemblance) old(line int) pairs {
	p, known := r.unclaimed[line]
	if !known {
		p = pairsOf(r.before[line])
		r.unclaimed[line] = p
	}
	return p
}

// match is the old line most like a new one, or -1, with the runner-up and how clearly it wins.
type match struct {
	weighed                 bool
	best, second, certainty int
}

const (
	// nearby is how far from its proportional place in an edit a line's origin is looked for, as in git.
	nearby = 10
	// farThreshold is how many pairs a line must share with one outside its edit, as in git.
	farThreshold = 10
	// farReach and longestEdit, in lines, keep the time in proportion to a file's length.
	farReach, longestEdit = 2000, 5000
)

// Origin returns the old line for a new one that an edit wrote, or -1 if none is like it.
func (r *Resemblance) Origin(e Edit, line int) int {
	if e.Added > longestEdit {
		start := (line - e.New) / longestEdit * longestEdit
		end := min(start+longestEdit, e.Added)
		oldStart, oldEnd := start*e.Deleted/e.Added, end*e.Deleted/e.Added
		e = Edit{Old: e.Old + oldStart, Deleted: oldEnd - oldStart, New: e.New + start, Added: end - start}
	}
	if r.matched[e] == nil {
		r.matched[e] = make([]match, e.Added)
		r.settle(e, Range{e.Old, e.Old + e.Deleted}, Range{0, e.Added})
	}
	if best := r.matched[e][line-e.New].best; best >= 0 {
		return best
	}
	best, most, wanted := -1, farThreshold, pairsOf(r.after[line])
	for i := max(0, e.Old-farReach); i < min(len(r.before), e.Old+farReach) && len(wanted) >= farThreshold; i++ {
		n := wanted.shared(r.old(i), nil)
		if n > most || n == most && (best < 0 || distance(i, line) <= distance(best, line)) {
			best, most = i, n
		}
	}
	return best
}

func distance(a, b int) int { return max(a-b, b-a) }

// settle fixes the most certain match among some of an edit's new lines, and then
// those on either side of it, which keeps the lines in their order.
func (r *Resemblance) settle(e Edit, old, added Range) {
	matches, surest := r.matched[e], -1
	for i := added.Start; i < added.End; i++ {
		if !matches[i].weighed {
			matches[i] = r.weigh(e, old, i)
		}
		if matches[i].best >= 0 && (surest < 0 || matches[i].certainty > matches[surest].certainty) {
			surest = i
		}
	}
	if surest < 0 {
		return
	}
	// A line that was wrapped is the origin of several, each of which takes its own part.
	origin, rest := matches[surest].best, pairs{}
	r.old(origin).shared(pairsOf(r.after[e.New+surest]), func(pair uint16) { rest = append(rest, pair) })
	r.unclaimed[origin] = rest
	for i := added.Start; i < added.End; i++ {
		m := &matches[i]
		crosses := i < surest && max(m.best, m.second) >= origin || i > surest && min(m.best, m.second) <= origin
		m.weighed = m.best < 0 || !crosses
	}
	r.settle(e, Range{old.Start, origin + 1}, Range{added.Start, surest})
	r.settle(e, Range{origin, old.End}, Range{surest + 1, added.End})
}

// weigh looks among some old lines for the origin of an edit's ith new line.
func (r *Resemblance) weigh(e Edit, old Range, i int) match {
	// Distance takes a thousandth off for each line, so it only breaks ties.
	const scale = 1000
	m, wanted := match{weighed: true, best: -1, second: old.Start}, pairsOf(r.after[e.New+i])
	place := e.Old + (2*i+1)*e.Deleted/(2*e.Added)
	var bestScore, secondScore int
	for line := max(old.Start, place-nearby); line < min(old.End, place+nearby+1); line++ {
		switch score := wanted.shared(r.old(line), nil) * (scale - distance(line, place)); {
		case score > bestScore:
			m.best, m.second = line, max(m.best, old.Start)
			bestScore, secondScore = score, bestScore
		case score > secondScore:
			m.second, secondScore = line, score
		}
	}
	m.certainty = 2*bestScore - secondScore
	return m
}
