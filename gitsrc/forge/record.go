package forge

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"mergelog/model"
)

// record is the stored form of a pull request, apart from model.Pull so that the
// format cannot change by accident. A value is this as JSON, a newline, the body
// as it is, which spares parsing most of the bytes, and a CRC-32 of all that.
type record struct {
	Number    int      `json:"number"`
	Title     string   `json:"title,omitempty"`
	Login     string   `json:"login,omitempty"`
	Milestone string   `json:"milestone,omitempty"`
	URL       string   `json:"url,omitempty"`
	Branch    string   `json:"branch,omitempty"`
	Into      string   `json:"into,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Fixes     []string `json:"fixes,omitempty"`
	Commit    string   `json:"commit,omitempty"`
	Head      string   `json:"head,omitempty"`
	Base      string   `json:"base,omitempty"`
	Commits   int      `json:"commits,omitempty"`
	MergedAt  int64    `json:"merged_at,omitempty"`

	Reviewers    []string `json:"reviewers,omitempty"`
	HeadSubject  string   `json:"head_subject,omitempty"`
	HeadAuthored int64    `json:"head_authored,omitempty"`
}

func key(number int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(number)) }

func encodePull(p model.Pull) []byte {
	digits := func(h model.Hash) string {
		if h == (model.Hash{}) {
			return ""
		}
		return h.String()
	}
	// Strings and numbers always marshal.
	value, _ := json.Marshal(record{
		p.Number, p.Title, p.Login, p.Milestone, p.URL, p.Branch, p.Into, p.Labels, p.Fixes,
		digits(p.Commit), digits(p.Head), digits(p.Base), p.Commits, p.MergedAt,
		p.Reviewers, p.HeadSubject, p.HeadAuthored,
	})
	value = append(append(value, '\n'), p.Body...)
	return binary.BigEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

func decodePull(value []byte) (model.Pull, error) {
	end := len(value) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(value[:end]) != binary.BigEndian.Uint32(value[end:]) {
		return model.Pull{}, errDamaged
	}
	fields, body, _ := bytes.Cut(value[:end], []byte("\n"))
	var r record
	if json.Unmarshal(fields, &r) != nil {
		return model.Pull{}, errDamaged
	}
	return model.Pull{
		Number: r.Number, Title: r.Title, Body: string(body), Login: r.Login, Milestone: r.Milestone, URL: r.URL,
		Branch: r.Branch, Into: r.Into, Labels: r.Labels, Fixes: r.Fixes,
		Commit: hash(r.Commit), Head: hash(r.Head), Base: hash(r.Base), Commits: r.Commits, MergedAt: r.MergedAt,
		Reviewers: r.Reviewers, HeadSubject: r.HeadSubject, HeadAuthored: r.HeadAuthored,
	}, nil
}
