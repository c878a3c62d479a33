// Package outline finds the functions in a file of any language, by their first lines and their indents.
package outline

import (
	"path"
	"slices"
	"strings"

	"mergelog/gitsrc/internal/lines"
	"mergelog/model/text"
)

// File is one version of a file.
type File struct {
	lines []string
	// quoted marks the lines that start inside a string, whose indents mean nothing.
	quoted []bool
	// byKeyword is true for a language in which a call can look like the start of a C function.
	byKeyword bool
	// driver is nil where git would use its default rule.
	driver Driver
}

// Function is a function, a method, a type or a section.
type Function struct {
	// Owner is the type of a method, or "".
	Owner, Name string
	// Lines run from its first line to its last.
	Lines lines.Range
}

// FullName has the owner in front, if there is one.
func (f Function) FullName() string { return strings.TrimPrefix(f.Owner+"."+f.Name, ".") }

var keywordLanguages = strings.Fields(".go .rs .py .pyi .rb .kt .kts .swift .scala .php .lua .ex .exs .zig .pl .pm .jl")

// New takes the file's driver, or nil.
func New(name string, all []string, driver Driver) *File {
	extension := strings.ToLower(path.Ext(name))
	return &File{all, quotedLines(extension, all), slices.Contains(keywordLanguages, extension), driver}
}

// quotedLines finds the strings that run over several lines. It marks none if their quotes do not pair.
func quotedLines(extension string, all []string) []bool {
	quote := `"""`
	if slices.Contains(strings.Fields(".go .js .jsx .mjs .cjs .ts .tsx .mts .cts"), extension) {
		quote = "`"
	}
	quoted, inside := make([]bool, len(all)), false
	for i, line := range all {
		quoted[i] = inside
		if !strings.Contains(line, quote) || !inside && comment().MatchString(line) {
			continue
		}
		if !inside && quote == "`" {
			line = shortString().ReplaceAllString(line, "")
		}
		inside = inside != (strings.Count(line, quote)%2 == 1)
	}
	if inside {
		clear(quoted)
	}
	return quoted
}

var (
	comment     = text.Pattern(`^\s*(?://|/\*|\*|#|--)`)
	shortString = text.Pattern("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	label       = text.Pattern(`^\s*\w+:\s*(?:$|/[/*])`)
	// continuation goes on with a function's head, and closer ends its body.
	continuation = text.Pattern(`^\s*(?:[){>\]].*[{:(=>,]\s*(?:(?://|#).*)?$|[{)]\s*$|\{|where\b|\}.*[{(,]\s*$|(?:rescue|ensure)\b)`)
	closer       = text.Pattern(`^\s*(?:[})\]]|end\b)`)
)

func (f *File) indent(line int) int {
	return len(f.lines[line]) - len(strings.TrimLeft(f.lines[line], " \t"))
}

// isCode is false for the lines whose indent says nothing of the blocks around them.
func (f *File) isCode(line int) bool {
	s := f.lines[line]
	isLabel := label().MatchString(s) && !slices.Contains(pythonBlocks, strings.TrimSpace(s))
	return !f.quoted[line] && strings.TrimSpace(s) != "" && !comment().MatchString(s) && !isLabel
}

// pythonBlocks look like labels.
var pythonBlocks = []string{"try:", "else:", "except:", "finally:"}

// end returns the line after the block that a line heads.
func (f *File) end(head int) int {
	last, depth := head, f.indent(head)
	for line := head + 1; line < len(f.lines); line++ {
		switch {
		case f.quoted[line], f.indent(line) > depth && strings.TrimSpace(f.lines[line]) != "":
			last = line
		case !f.isCode(line):
		case f.indent(line) < depth:
			return last + 1
		case continuation().MatchString(f.lines[line]) && !closesItem().MatchString(f.lines[line]):
			last = line
		case closer().MatchString(f.lines[line]):
			return line + 1
		default:
			return last + 1
		}
	}
	return last + 1
}

// closesItem ends a method in an object literal.
var closesItem = text.Pattern(`^\s*[})\]]+,\s*$`)

// function returns what a line defines, if anything.
func (f *File) function(line int) (Function, bool) {
	if !f.isCode(line) {
		return Function{}, false
	}
	owner, name := f.defined(line)
	if name == "" {
		return Function{}, false
	}
	return Function{owner, name, lines.Range{Start: line, End: f.end(line)}}, true
}

// enclosing returns the definitions around a line, innermost first.
func (f *File) enclosing(line int) (found []Function) {
	const unlimited = 1 << 30
	depth := unlimited
	for head := line; head >= 0 && depth > 0; head-- {
		// The lines that end a head or a body have the indent of its first line.
		if !f.isCode(head) || f.indent(head) >= depth || closer().MatchString(f.lines[head]) || continuation().MatchString(f.lines[head]) {
			continue
		}
		depth = f.indent(head)
		if function, ok := f.function(head); ok && function.Lines.Has(line) {
			found = append(found, function)
		}
	}
	for i := range found {
		if found[i].Owner == "" && i+1 < len(found) {
			found[i].Owner = found[i+1].Name
		}
	}
	return found
}

// Around returns the innermost function that a line is in, counting from 0.
func (f *File) Around(line int) (Function, bool) {
	if line < 0 || line >= len(f.lines) {
		return Function{}, false
	}
	found := f.enclosing(line)
	if found == nil {
		return Function{}, false
	}
	return found[0], true
}

// Named returns the functions called NAME, OWNER.NAME or OWNER::NAME, the outermost first. A declaration
// counts only where there is no body. Failing all those, it takes a first line, by git's rule, that has the name in it.
func (f *File) Named(wanted string) (found []Function) {
	full := strings.ReplaceAll(wanted, "::", ".")
	name := full[strings.LastIndexByte(full, '.')+1:]
	var declared, mentioned []Function
	for line, s := range f.lines {
		if !strings.Contains(s, name) {
			continue
		}
		function, isFunction := f.Around(line)
		switch {
		case isFunction && function.Lines.Start == line && (function.Name == full || function.FullName() == full):
			if f.hasBody(function) {
				found = append(found, function)
			} else {
				declared = append(declared, function)
			}
		case f.startsSection(line, 0) && hasWord(s, wanted):
			mentioned = append(mentioned, Function{Name: wanted, Lines: lines.Range{Start: line, End: line + 1}})
		}
	}
	for _, functions := range [][]Function{found, declared, mentioned[:min(1, len(mentioned))]} {
		if len(functions) > 0 {
			slices.SortStableFunc(functions, func(a, b Function) int { return f.indent(a.Lines.Start) - f.indent(b.Lines.Start) })
			return functions
		}
	}
	return nil
}

var stub = text.Pattern(`(?:;|\.\.\.)\s*$`)

func (f *File) hasBody(function Function) bool {
	last := f.lines[function.Lines.End-1]
	if strings.Contains(last, "}") && (closer().MatchString(last) || strings.HasSuffix(strings.TrimSpace(last), "}")) {
		return true
	}
	endsWithHead := function.Lines.End-function.Lines.Start == 1 || strings.HasPrefix(strings.TrimSpace(last), ")")
	return !endsWithHead && !stub().MatchString(last)
}

func hasWord(line, word string) bool {
	isPart := func(at int) bool {
		return at >= 0 && at < len(line) && (text.InWord(rune(line[at])) || line[at] == '_')
	}
	for from := 0; word != ""; from++ {
		i := strings.Index(line[from:], word)
		if i < 0 {
			break
		}
		from += i
		if !isPart(from-1) && !isPart(from+len(word)) {
			return true
		}
	}
	return false
}

// Section returns the lines that `git log -L` takes for a function: all up to the first line of the next.
// Unlike git, it is never cut short by a label, a string or an inner function.
func (f *File) Section(function Function) lines.Range {
	section, depth := function.Lines, f.indent(function.Lines.Start)
	for section.End < len(f.lines) && !f.startsSection(section.End, depth) {
		section.End++
	}
	return section
}

// startsSection applies the driver, or else git's default rule, moved in to the depth of a method.
func (f *File) startsSection(line, depth int) bool {
	s := f.lines[line]
	switch {
	case f.driver != nil:
		return f.driver(f, line)
	case f.quoted[line] || strings.TrimSpace(s) == "" || f.indent(line) > depth:
		return false
	case f.indent(line) < depth:
		return f.isCode(line)
	}
	first := s[depth] | ('a' - 'A')
	return 'a' <= first && first <= 'z' || s[depth] == '_' || s[depth] == '$'
}
