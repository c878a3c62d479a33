package markdown

import (
	"slices"
	"strings"

	"mergelog/model/text"
)

// standIn takes the place of a "<" that starts no tag, until the HTML has been parsed.
const standIn = "\uf8f0"

var (
	fence      = text.Pattern("^[\\s>]*(?:(?:[-*+]|\\d+[.)]) +)*(```+|~~~+)(.*)$")
	definition = text.Pattern(`^ {0,3}(\[[^\]]+\]):`)
	bracketed  = text.Pattern(`\[[^\[\]]+\]`)
	tableRule  = text.Pattern(`^[ >:|-]*(\|[ :]*-|-[ :]*\|)[ :|-]*$`)
	dashes     = text.Pattern(`-+`)
)

// protect rewrites Markdown so that all of it is shown, and refuses tables that would be padded past maxCells.
func protect(source string) (string, error) {
	source, err := markTags(strings.ReplaceAll(source, standIn, "\ufffd"))
	uses := map[string]int{}
	for _, label := range bracketed().FindAllString(source, -1) {
		uses[strings.ToLower(label)]++
	}
	var out strings.Builder
	open, columns, widest, cells := "", 0, 0, 0
	for line := range strings.SplitSeq(source, "\n") {
		// Cells are counted inside what looks like a fence too, since the parser may think otherwise.
		blank, rule := strings.TrimSpace(line) == "", 0
		if tableRule().MatchString(line) {
			rule = len(dashes().FindAllString(line, -1))
		}
		widest = max(widest, rule)
		if blank {
			widest, columns = 0, 0
		}
		cells += widest
		if cells > maxCells {
			return "", errTooCostly
		}
		switch marker := fence().FindStringSubmatch(line); {
		case open == "" && marker != nil && !strings.Contains(marker[2], "`"):
			// Anything but a language's name on the opening line is the author's text.
			open = marker[1]
			if strings.Contains(strings.TrimSpace(marker[2]), " ") {
				lead, _, _ := strings.Cut(line, open)
				line = lead + open + "\n" + strings.Map(blankMarker, lead) + marker[2]
			}
		case open != "" && marker != nil && strings.HasPrefix(marker[1], open) && strings.TrimSpace(marker[2]) == "":
			open = ""
		case open != "":
		case columns > 0:
			line = keepSurplusCells(line, columns)
		default:
			// A definition that no link uses would vanish.
			if found := definition().FindStringSubmatch(line); found != nil && (uses[strings.ToLower(found[1])] < 2 || found[1][1] == '^') {
				line = strings.Replace(line, "[", `\[`, 1)
			}
			columns = rule
		}
		out.WriteString(line + "\n")
	}
	return out.String(), err
}

// blankMarker turns what opens a list item into the indent that continues it.
func blankMarker(r rune) rune {
	if r == '>' {
		return r
	}
	return ' '
}

// keepSurplusCells moves the cells that a table has no column for into its last.
func keepSurplusCells(row string, columns int) string {
	rest := strings.TrimLeft(row, " >")
	cells := strings.SplitN(strings.ReplaceAll(strings.Trim(rest, " |"), `\|`, "\x00"), "|", columns)
	if last := &cells[len(cells)-1]; strings.Contains(*last, "|") {
		*last = strings.ReplaceAll(*last, "|", "\x00")
		return row[:len(row)-len(rest)] + "|" + strings.ReplaceAll(strings.Join(cells, "|"), "\x00", `\|`) + "|"
	}
	return row
}

var (
	// angled is the start of a comment, an autolink, something shaped like a tag, or else a lone "<".
	angled = text.Pattern(`<!--|<[a-zA-Z][\w+.-]*(?::/|@)[^\s<>]*>|<(/?)([a-zA-Z][a-zA-Z0-9]*)((?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*)\s*/?>|<`)

	// A paired tag counts only with its other half, so that <table> can be a placeholder and Vec<B> a type.
	paired = strings.Fields(`a abbr b big blockquote caption center cite code del details div dl em font h1 h2 h3 h4 h5 h6 i ins
		kbd mark ol picture pre q s samp small span strike strong sub summary sup table tt u ul var video`)
	// These need no closing tag. The first list's need a table or a list, and the last's an attribute.
	parts     = strings.Fields("dd dt li tbody td tfoot th thead tr")
	alone     = strings.Fields("br hr p wbr")
	described = strings.Fields("img source")
)

// markTags puts a standIn for each "<" that a reader would take as text.
func markTags(source string) (string, error) {
	matches := angled().FindAllStringSubmatchIndex(source, -1)
	isTag, lastCommentEnd := make([]bool, len(matches)), strings.LastIndex(source, "-->")
	var open []int
	name := func(i int) string { return source[matches[i][4]:matches[i][5]] }
	closed := map[string]bool{}
	for i, m := range matches {
		if m[3] > m[2] {
			closed[strings.ToLower(name(i))] = true
		}
	}
	for i, m := range matches {
		if m[4] < 0 {
			whole := source[m[0]:m[1]]
			isTag[i] = whole != "<" && (whole != "<!--" || m[0] < lastCommentEnd)
			continue
		}
		lower, closing, attributes := strings.ToLower(name(i)), m[3] > m[2], source[m[6]:m[7]]
		switch {
		case strings.Contains(attributes, " ") && !strings.Contains(attributes, "=") && strings.TrimSpace(attributes) != "open":
			// Words, as in <a short name>.
		case slices.Contains(alone, lower):
			isTag[i] = name(i) != "P"
		case slices.Contains(described, lower):
			isTag[i] = attributes != "" || closing
		case slices.Contains(parts, lower):
			isTag[i] = closed[lower] || len(open) > 0 && (closed["table"] || closed["ul"] || closed["ol"] || closed["dl"])
		case !slices.Contains(paired, lower):
		case !closing:
			// Authors leave these two open, and so written neither is a likely placeholder.
			isTag[i] = lower == "details" && (m[0] == 0 || source[m[0]-1] == '\n') || lower == "a" && attributes != ""
			open = append(open, i)
		default:
			for at, opener := range slices.Backward(open[max(0, len(open)-maxDepth):]) {
				if name(opener) == name(i) {
					isTag[opener], isTag[i], open = true, true, open[:max(0, len(open)-maxDepth)+at]
					break
				}
			}
		}
	}
	var out strings.Builder
	done, depth := 0, 0
	for i, m := range matches {
		switch {
		case !isTag[i]:
			out.WriteString(source[done:m[0]] + standIn)
			done = m[0] + 1
		case m[4] < 0 || !slices.Contains(paired, strings.ToLower(name(i))):
		case m[3] > m[2]:
			depth--
		default:
			// An HTML parser repeats every open tag in every paragraph that follows.
			depth++
			if depth > maxDepth {
				return "", errTooCostly
			}
		}
	}
	return out.String() + source[done:], nil
}
