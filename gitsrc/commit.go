package gitsrc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc/internal/gitdir"
	"mergelog/model"
	"mergelog/model/text"
)

const (
	// MaxMessage is in bytes. GitHub stops a body at 65,536 characters.
	MaxMessage = 1 << 20
	// CutMark ends a message that was longer.
	CutMark = "\n\n[message cut short at 1 MB]\n"
)

// Commit reads a commit, with its texts in UTF-8.
func (r *Reader) Commit(h model.Hash) (*model.Record, error) {
	data, err := r.Borrow(h, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	record := r.commits.parse(data)
	if record == nil {
		return nil, fmt.Errorf("decode commit %s: it has no tree, or a malformed parent; run `git fsck`", h.Short())
	}
	record.Hash = h
	return record, nil
}

// commitParser allocates for many commits at a time, since they live and die together.
// That saves 6% of the time and of the memory that 300,000 merges take.
type commitParser struct {
	records []recordWithRoom
	texts   strings.Builder
	// parsed sets the size of the next allocation, so that reading a few commits takes little.
	parsed int
}

type recordWithRoom struct {
	model.Record
	parents [2]model.Hash
}

// maxBatch is the most commits to allocate for at once, and usualText is in bytes.
const maxBatch, usualText = 512, 256

// parse returns nil for what git would not take as a commit. BenchmarkCommits
// sets it beside go-git's decoder, which allocates for every line.
func (p *commitParser) parse(data []byte) *model.Record {
	headers, message, _ := bytes.Cut(data, []byte("\n\n"))
	p.parsed++
	if len(p.records) == 0 {
		p.records = make([]recordWithRoom, min(p.parsed, maxBatch))
	}
	r := &p.records[0]
	p.records, r.ParentHashes = p.records[1:], r.parents[:0]
	var name, email []byte
	hasTree, encoding := false, "UTF-8"
	for line := range bytes.SplitSeq(headers, []byte("\n")) {
		key, value, _ := bytes.Cut(line, []byte(" "))
		switch string(key) {
		case "tree":
			if !hasTree {
				r.Tree, hasTree = gitdir.ParseHash(value)
			}
		case "parent":
			parent, ok := gitdir.ParseHash(value)
			if !ok {
				return nil
			}
			// Git reads parents only before the author.
			if name == nil {
				r.ParentHashes = append(r.ParentHashes, parent)
			}
		case "author":
			if name == nil {
				name, email, r.Authored = parseSignature(value)
			}
		case "committer":
			var address []byte
			_, address, r.Committed = parseSignature(value)
			r.ByForge = string(address) == "noreply@github.com"
		case "encoding":
			encoding = string(value)
		}
	}
	if !hasTree {
		return nil
	}
	texts := p.keep(name, email, message[:min(len(message), 2*MaxMessage)])
	r.Author, r.Email, r.Message = texts[:len(name)], texts[len(name):len(name)+len(email)], texts[len(name)+len(email):]
	for _, s := range []*string{&r.Message, &r.Author, &r.Email} {
		if encoding != "UTF-8" {
			*s = toUTF8(*s, encoding)
		}
		// The check is many times faster than the repair.
		if !utf8.ValidString(*s) {
			*s = strings.ToValidUTF8(*s, string(utf8.RuneError))
		}
	}
	if len(r.Message) > MaxMessage {
		r.Message = text.Cut(r.Message, MaxMessage) + CutMark
	}
	return &r.Record
}

// keep returns a commit's three texts end to end, with LF line ends.
func (p *commitParser) keep(name, email, message []byte) string {
	all := &p.texts
	if size := len(name) + len(email) + len(message); size > all.Cap()-all.Len() {
		all.Reset()
		all.Grow(max(size, usualText*min(p.parsed, maxBatch)))
	}
	start := all.Len()
	all.Write(name)
	all.Write(email)
	for more := true; more; {
		var line []byte
		line, message, more = bytes.Cut(message, []byte("\r\n"))
		all.Write(line)
		if more {
			all.WriteByte('\n')
		}
	}
	return all.String()[start:]
}

// parseSignature reads "NAME <EMAIL> SECONDS ZONE". A time that cannot be read is 0.
func parseSignature(line []byte) (name, email []byte, time int64) {
	name, rest, _ := bytes.Cut(line, []byte("<"))
	email, _, _ = bytes.Cut(rest, []byte(">"))
	seconds, _, _ := bytes.Cut(bytes.TrimSpace(rest[bytes.LastIndexByte(rest, '>')+1:]), []byte(" "))
	if n, err := strconv.ParseInt(string(seconds), 10, 64); err == nil {
		time = max(0, n)
	}
	return name[:len(bytes.TrimRight(name, " \t"))], email, time
}

// OneCommitCheck returns a test, for one goroutine, of whether this clone shows
// that a pull request landed as one commit: a merge, or a squash that names it.
func (r *Repo) OneCommitCheck() func(model.Pull) bool {
	objects := r.NewReader(SmallCache)
	return func(p model.Pull) bool {
		c, err := objects.Commit(p.Commit)
		return err == nil && (len(c.ParentHashes) > 1 || strings.HasSuffix(c.Subject(), "(#"+strconv.Itoa(p.Number)+")"))
	}
}
