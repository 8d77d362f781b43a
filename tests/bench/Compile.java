import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compile SECONDS: has javac compile generic code over and over, for deep and varied stacks. */
class Compile {
	public static void main(String[] args) throws Exception {
		StringBuilder source = new StringBuilder("import java.util.*; import java.util.stream.*; class Load {");
		for (int i = 0; i < 40; i++) {
			String value = "x.length() + " + i;
			for (int depth = 0; depth < i % 4; depth++)
				value = "Optional.of(x).map(y" + depth + " -> " + value + ").orElse(0)";
			source.append("Map<Integer, List<String>> f" + i + "(List<String> l) { return l.stream()"
				+ ".filter(x -> !x.isEmpty()).collect(Collectors.groupingBy(x -> " + value + ")); }");
		}
		Path file = Files.writeString(Path.of("Load.java"), source + "}");
		long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L;
		while (System.nanoTime() < end)
			ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString());
	}
}
