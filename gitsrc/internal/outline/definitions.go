package outline

import "mergelog/model/text"

const (
	word      = `[\pL_$][\pL\pN_$]*`
	modifiers = `^\s*(?:(?:[a-z@]\w*(?:\([^()]*\))?|"\w+")\s+)*?`
)

// Each form has two groups: an owner, which may be empty, and a name.
var (
	goMethod  = text.Pattern(`^func\s*\((?:\w+\s+)?\*?(` + word + `)[^)]*\)\s*(` + word + `)`)
	rustImpl  = text.Pattern(`^\s*(?:unsafe\s+)?impl\b(?:<.*?>)?\s+(?:.*\sfor\s+)?&?(?:\w+::)*()(` + word + `)`)
	byKeyword = text.Pattern(modifiers + `(?:func|fn|fun|def|defp|defmacro|defmodule|function\s*\*?|sub|proc|macro_rules!|class|trait|module|mod|` +
		`interface|protocol|extension|struct|union|enum|record|object|namespace|type)\s+(?:<[^()]*>\s*)?&?(?:(` + word + `)[.:]+)*(` + word + `[?!]?)`)
	// assigned is a function that is a variable's or a field's value, and topLevel any variable outside a function.
	assigned = text.Pattern(modifiers + `(?:(` + word + `)\.)*(` + word + `)\s*(?::[^=]+=|=|:|<-)\s*(?:async\s*)?` +
		`(?:function\b|(?:<.*>)?\(.*\)[^()]*=>\s*[{(]?\s*$|` + word + `\s*=>\s*\{\s*$)`)
	topLevel = text.Pattern(`^(?:(?:export|pub|declare)\s+)*(?:const|let|var|val|static)\s+()(` + word + `)\s*[:=]`)
	// likeC is a name before its parameters, perhaps after a type. A call can look the same.
	likeC = text.Pattern(`^\s*(?:[\w$@<>\[\],.?*&: \t]*?[\s*&])??(?:(` + word + `)(?:<[^()]*>)?::)*([~#]?` + word + `)\s*(?:<[^()]*>)?\(`)

	statement = text.Pattern(`^\s*(?:if|else|elif|for|foreach|while|do|try|switch|match|case|catch|with|using|lock|synchronized|` +
		`return|throw|raise|new|await|assert|yield|go|defer|import|from|use)\b`)
	opensBody = text.Pattern(`^(?:\s*:[^;=]*|[^;=(){}]*)\{`)
)

// longestHead is in bytes. A longer line is data, or minified.
const longestHead = 1000

// defined returns the name that a line defines, or "".
func (f *File) defined(line int) (owner, name string) {
	s := f.lines[line]
	if len(s) > longestHead || statement().MatchString(s) {
		return "", ""
	}
	// In C, "struct oven *light(void)" is a function, and so this form comes first.
	if found := likeC().FindStringSubmatch(s); found != nil && !f.byKeyword && found[2] != "function" && found[2] != "async" {
		if f.bodyFollows(line, len(found[0])) {
			return found[1], found[2]
		}
	}
	found := firstFound(s, goMethod().FindStringSubmatch, rustImpl().FindStringSubmatch, byKeyword().FindStringSubmatch,
		assigned().FindStringSubmatch, topLevel().FindStringSubmatch)
	// In C, "struct oven *hot;" is a variable.
	isVariable := found != nil && !f.byKeyword && f.indent(line) > 0 && typedVariable().MatchString(s)
	if found == nil || isVariable {
		return "", ""
	}
	if found[1] == "self" || found[1] == "this" || found[1] == "prototype" {
		return "", found[2]
	}
	return found[1], found[2]
}

var typedVariable = text.Pattern(`\b(?:struct|enum|union)\s+\w+[\s*]+\w`)

func firstFound(s string, forms ...func(string) []string) []string {
	for _, form := range forms {
		if found := form(s); found != nil {
			return found
		}
	}
	return nil
}

// bodyFollows reports whether a brace comes after the parameters that start at a line's offset.
func (f *File) bodyFollows(line, offset int) bool {
	const mostParameterLines, linesToBrace = 40, 3
	depth := 1
	for i := line; i < min(len(f.lines), line+mostParameterLines); i, offset = i+1, 0 {
		for at := offset; at < len(f.lines[i]); at++ {
			switch f.lines[i][at] {
			case '(':
				depth++
			case ')':
				depth--
			}
			if depth > 0 {
				continue
			}
			rest := f.lines[i][at+1:]
			for next := i + 1; next < min(len(f.lines), i+linesToBrace) && goesOnWithHead().MatchString(f.lines[next]); next++ {
				rest += f.lines[next]
			}
			return opensBody().MatchString(rest)
		}
	}
	return false
}

var goesOnWithHead = text.Pattern(`^\s*(?:[{:]|throws\b|where\b)`)
