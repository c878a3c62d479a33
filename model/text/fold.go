package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold reduces s to what a search compares: lower case, no accents, and one
// space for each run of white space.
func Fold(s string) string {
	for i := range len(s) {
		isSecondSpace := s[i] == ' ' && i > 0 && s[i-1] == ' '
		if s[i] >= utf8.RuneSelf || s[i] < ' ' || isSecondSpace {
			return fold(s, nil)
		}
	}
	return strings.ToLower(s)
}

// FoldMap is Fold that also returns, for each byte of the result and for its
// end, the offset in s that it came from.
func FoldMap(s string) (string, []int) {
	origins := make([]int, 0, len(s)+1)
	folded := fold(s, &origins)
	return folded, append(origins, len(s))
}

func fold(s string, origins *[]int) string {
	var out strings.Builder
	out.Grow(len(s))
	inSpace := false
	for i, r := range s {
		wasSpace := inSpace
		inSpace = r <= ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r)
		switch {
		case inSpace:
			if !wasSpace {
				out.WriteByte(' ')
			}
		case 'A' <= r && r <= 'Z':
			out.WriteByte(byte(r) + 'a' - 'A')
		case r < utf8.RuneSelf:
			out.WriteByte(byte(r))
		default:
			for _, part := range norm.NFD.String(string(r)) {
				if !unicode.Is(unicode.Mn, part) {
					// Through upper case, so that both forms of sigma meet.
					out.WriteRune(unicode.ToLower(unicode.ToUpper(part)))
				}
			}
		}
		for origins != nil && len(*origins) < out.Len() {
			*origins = append(*origins, i)
		}
	}
	return out.String()
}

// InWord reports whether r continues a word. Scripts written without spaces
// have a word start at every character.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// AtBoundary reports whether offset i of s is not in the middle of a word.
func AtBoundary(s string, i int) bool {
	if i == 0 || i == len(s) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	return !InWord(before) || !InWord(after)
}

// Words splits s at everything that is not part of a word.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !InWord(r) })
}

// Distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func Distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(last[j], row[j-1], last[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = last[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}

// HasSuffixFold is strings.HasSuffix in any letter case.
func HasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
