package change

import (
	"bytes"
	"encoding/ascii85"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/lines"
	"mergelog/gitsrc/internal/pack"
	"mergelog/gitsrc/internal/rename"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

const (
	maxDiffedFile = 8 << 20
	tooLarge      = "over 8 MB, too large to show"
	tooLong       = "a diff of over a million lines, too long to show"
	notInClone    = "not in this clone"
)

// file returns what git compares of a version, valid until the reader's next use.
func (r *reader) file(v model.Version) ([]byte, error) {
	switch {
	case v.Mode == 0:
		return nil, nil
	case tree.Entry(v).IsSubmodule():
		return []byte("Subproject commit " + v.Hash.String() + "\n"), nil
	}
	return r.Borrow(v.Hash, plumbing.BlobObject)
}

// text returns a version's content, or else why it is not shown.
func (r *reader) text(v model.Version, as treatment) (content, omitted string, err error) {
	switch data, err := r.file(v); {
	case gitsrc.IsAbsent(err):
		return "", notInClone, nil
	case as == asBinary && tree.Entry(v).IsFile(), as != asText && rename.IsBinary(data):
		return "", model.Binary, nil
	case errors.Is(err, pack.ErrTooLarge) || len(data) > maxDiffedFile:
		return "", tooLarge, nil
	default:
		return string(data), "", err
	}
}

// diffFile sets a file's diff, or the reason that it has none.
func (r *reader) diffFile(f *model.File, as treatment, options model.DiffOptions) (err error) {
	f.Diff = new(model.Diff)
	var before, after string
	if f.Before.Hash != f.After.Hash || f.ChangesType() {
		before, f.Omitted, err = r.text(f.Before, as)
		if err == nil && f.Omitted == "" {
			after, f.Omitted, err = r.text(f.After, as)
		}
	}
	if err != nil || f.Omitted != "" {
		return err
	}
	sides := [][2]string{{before, after}}
	if f.ChangesType() {
		sides = [][2]string{{before, ""}, {"", after}}
	}
	var all []model.Hunk
	for _, side := range sides {
		hunks, made := lines.Hunks(side[0], side[1], options)
		if !made {
			f.Omitted = tooLong
			return nil
		}
		all = append(all, hunks...)
	}
	f.SetDiff(all)
	return nil
}

// Content returns a version of a file.
func (s Source) Content(v model.Version) (string, error) {
	data, err := s.readers(gitsrc.SmallCache).first().file(v)
	if gitsrc.IsAbsent(err) {
		err = errors.New("this partial clone lacks the file's contents; " + gitsrc.Refetch + " gets them")
	}
	return string(data), err
}

// BinaryPatch returns a patch in plain ASCII that gives any file exactly, as
// `git diff --binary` writes for binaries. It is "" if the content cannot be had.
func (s Source) BinaryPatch(f model.File) (string, error) {
	var out strings.Builder
	from := s.readers(gitsrc.SmallCache).first()
	for _, part := range f.Parts() {
		content, err := from.file(part.After)
		if gitsrc.IsAbsent(err) || errors.Is(err, pack.ErrTooLarge) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		if tree.Entry(part.Before).IsSubmodule() || tree.Entry(part.After).IsSubmodule() {
			before, _ := from.file(part.Before)
			hunks, _ := lines.Hunks(string(before), string(content), model.DiffOptions{})
			part.SetDiff(hunks)
			out.WriteString(part.Patch())
			continue
		}
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, err = w.Write(content)
		if err := errors.Join(err, w.Close()); err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "%sGIT binary patch\nliteral %d\n", part.PatchHeader(true), len(content))
		writeBase85(&out, packed.Bytes())
		out.WriteString("\n")
	}
	return out.String(), nil
}

// writeBase85 writes lines of up to 52 bytes, each after a letter for its length. The code is Ascii85 in other digits.
func writeBase85(out *strings.Builder, data []byte) {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	for line := range slices.Chunk(data, 52) {
		out.WriteByte(digits[len(line)+9])
		padded := slices.Concat(line, make([]byte, -len(line)&3))
		encoded := make([]byte, ascii85.MaxEncodedLen(len(padded)))
		for _, c := range encoded[:ascii85.Encode(encoded, padded)] {
			if c == 'z' {
				out.WriteString("00000")
			} else {
				out.WriteByte(digits[c-'!'])
			}
		}
		out.WriteByte('\n')
	}
}
