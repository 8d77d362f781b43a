public class App {
    static volatile int sum;

    static void inner() {
        for (int i = 0; i < 100; i++) sum += i;
    }

    static void outer() {
        for (int i = 0; i < 10; i++) inner();
    }

    public static void main(String[] args) {
        // Given a file's name, it goes on until that exists, or its folder is gone.
        java.io.File stop = new java.io.File(args.length > 0 ? args[0] : ".").getAbsoluteFile();
        do {
            for (int i = 0; i < 40000; i++) outer();
            System.out.println("warm");
        } while (!stop.exists() && stop.getParentFile().exists());
    }
}
