package gitsrc

import (
	"os/exec"
	"strings"
	"sync"
	"unicode/utf8"

	"mergelog/model/text"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// webNames are the web's names for what iconv, and so git, also knows by these.
var webNames = map[string]string{
	"cp932": "shift_jis", "sjis": "shift_jis", "shiftjis": "shift_jis", "sjiswin": "shift_jis", "eucjp": "euc-jp", "eucjpms": "euc-jp", "ujis": "euc-jp",
	"cp936": "gbk", "ms936": "gbk", "euccn": "gbk", "cp949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "cp950": "big5", "big5hkscs": "big5",
	"cp874": "windows-874", "latin1": "latin1", "latin9": "iso-8859-15", "macroman": "macintosh", "maccyrillic": "x-mac-cyrillic",
}

var (
	// A name comes from the repository, and becomes a program's argument.
	encodingName = text.Pattern(`^[a-z0-9][a-z0-9._:-]{0,40}$`)
	punctuation  = strings.NewReplacer("-", "", "_", "", ".", "")
	// unknownEncodings holds the names that iconv has been found not to know.
	unknownEncodings sync.Map
)

// toUTF8 converts a commit's text from the encoding that the commit names.
// Like git, it leaves as it is what is not in that encoding.
func toUTF8(s, name string) string {
	name = strings.ToLower(name)
	bare := punctuation.Replace(name)
	// ISO-2022 shifts with ESC or SO.
	plain := !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r == 0x1b || r == 0x0e })
	isPartOfUTF8 := bare == "utf8" || strings.HasSuffix(bare, "ascii") || bare == "ansix341968"
	if plain || isPartOfUTF8 || !encodingName().MatchString(name) {
		return s
	}
	lookup := name
	if web, ok := webNames[bare]; ok {
		lookup = web
	}
	encoding, _ := htmlindex.Get(lookup)
	if web, _ := htmlindex.Name(encoding); web == "" || web == "replacement" {
		encoding, _ = ianaindex.IANA.Encoding(lookup)
	}
	if encoding == nil {
		return throughIconv(s, name)
	}
	decoded, err := encoding.NewDecoder().String(s)
	if err != nil || strings.ContainsRune(decoded, utf8.RuneError) && utf8.ValidString(s) {
		return s
	}
	return decoded
}

// throughIconv is for the rare encodings that Go has no table for.
func throughIconv(s, name string) string {
	if _, unknown := unknownEncodings.Load(name); unknown {
		return s
	}
	convert := func(s string) ([]byte, error) {
		cmd := exec.Command("iconv", "-f", name, "-t", "UTF-8")
		cmd.Stdin = strings.NewReader(s)
		return cmd.Output()
	}
	out, err := convert(s)
	if err == nil {
		return string(out)
	}
	if _, err := convert(""); err != nil {
		unknownEncodings.Store(name, true)
	}
	return s
}
