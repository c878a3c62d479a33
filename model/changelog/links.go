package changelog

import (
	"cmp"
	"strings"

	"mergelog/model/text"
)

var (
	// wordedLink is a link to a pull request or an issue. Its words may hold code, and one pair of brackets.
	wordedLink = text.Pattern(`(?i)(\bsee )?\[((?:\x60[^\x60]*\x60|\[[^\[\]]*\]|[^\[\]])+)\]\((` + urlForm + `)(?:[/#][^\s)]*)?\)`)
	// onlyPoints matches a link's words that say nothing but where it leads.
	onlyPoints = text.Pattern(`(?i)^(?:(?:pulls?|pr|issues?|mr)?[ /#!\\]*\d+|here|link|pr|https?://\S+)$`)
)

// withLinksLast turns "Fix [the crash](URL)" into "Fix the crash (URL)", where the citation can be cut from the words.
func withLinksLast(s string) string {
	var urls []string
	s = wordedLink().ReplaceAllStringFunc(s, func(link string) string {
		found := wordedLink().FindStringSubmatch(link)
		switch words := found[2]; {
		case reference().FindString("["+words+"]") == "["+words+"]":
			return link
		case onlyPoints().MatchString(words):
			urls = append(urls, found[3])
			return ""
		default:
			urls = append(urls, found[3])
			return found[1] + words
		}
	})
	if urls == nil {
		return s
	}
	// The last rule has left a space or a full stop over from "See [pull/7](URL).".
	s = strings.TrimSuffix(strings.TrimSpace(s), " .")
	lead, rest, hasRest := strings.Cut(s, "\n")
	if hasRest {
		return lead + " (" + strings.Join(urls, ", ") + ")\n" + rest
	}
	return s + " (" + strings.Join(urls, ", ") + ")"
}

// referenceLink matches code, which stays, or else "[words]" with what follows it.
var referenceLink = text.Pattern(`\x60[^\x60]*\x60|\[([^\[\]]+)\](?:\[([^\[\]]*)\]|(\())?`)

// withTargets writes out the links that are defined elsewhere in the file, since an entry is shown without that.
func withTargets(s string, defined definitions) string {
	if !strings.Contains(s, "[") {
		return s
	}
	return referenceLink().ReplaceAllStringFunc(s, func(link string) string {
		found := referenceLink().FindStringSubmatch(link)
		if found[1] == "" || found[3] != "" {
			return link
		}
		if target := defined(cmp.Or(found[2], found[1])); target != "" {
			return "[" + found[1] + "](" + target + ")"
		}
		return link
	})
}
